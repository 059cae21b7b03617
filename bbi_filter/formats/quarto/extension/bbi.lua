local function is_true(meta, path)
  for key in path:gmatch('[^.]+') do
    meta = type(meta) == 'table' and meta[key]
  end
  return meta == true
end

local function holds(attributes, meta)
  local tests = {
    format = quarto.doc.is_format,
    profile = function(name) return pandoc.List(quarto.project.profile):includes(name) end,
    meta = function(path) return is_true(meta, path) end,
  }
  local matches = {}
  for key, value in pairs(attributes) do
    local test = tests[key:match('^when%-(.*)') or key:match('^unless%-(.*)')]
    if test then
      matches[key] = matches[key] or test(value)
    end
  end
  for key, matched in pairs(matches) do
    if matched ~= (key:match('^when') ~= nil) then
      return false
    end
  end
  return true
end

-- Quarto decides on conditional content only after the filter, which must index just what prints.
local function settled(element, meta)
  for name, shows in pairs({ ['content-visible'] = true, ['content-hidden'] = false }) do
    if element.classes:includes(name) then
      if holds(element.attributes, meta) == shows then
        element.classes:insert('bbi-shown')
      else
        element.content = {}
      end
      return element
    end
  end
end

-- Quarto looks for a JSON filter beside the document, so this one calls the bbi on the PATH.
function Pandoc(document)
  local arguments = { FORMAT }
  local is_book = document.meta.book ~= nil and quarto.project.directory ~= nil
  if is_book and quarto.doc.is_format('html:js') then
    arguments = { 'quarto', 'chapter', quarto.project.directory, quarto.doc.input_file }
  end
  local function settle(element) return settled(element, document.meta) end
  document = document:walk({ Div = settle, Span = settle })
  return pandoc.utils.run_json_filter(document, 'bbi', arguments)
end
