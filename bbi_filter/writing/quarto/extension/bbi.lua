-- Whether Quarto, later, will leave this Div or span out of the format that it is rendering.
local function is_left_out(element)
  local visible = element.classes:includes('content-visible')
  if not visible and not element.classes:includes('content-hidden') then
    return false
  end
  local matches, asks_more = {}, false
  for key, value in pairs(element.attributes) do
    if key:match('%-format$') then
      matches[key] = matches[key] or quarto.doc.is_format(value)
    else
      asks_more = true
    end
  end
  local holds = matches['when-format'] ~= false and not matches['unless-format']
  if visible then
    return not holds
  end
  return holds and not asks_more
end

-- The index must not point to marks that are no longer there.
local function without_marks(element)
  local function raw(node) return node.text:find('\\index', 1, true) and {} or nil end
  local function span(node) return node.classes:includes('index') and node.content or nil end
  if is_left_out(element) then
    return element:walk({ Span = span, RawInline = raw, RawBlock = raw })
  end
end

-- Quarto looks for a JSON filter beside the document, so this one calls the bbi on the PATH.
function Pandoc(document)
  local arguments = { FORMAT }
  local is_book = document.meta.book ~= nil and quarto.project.directory ~= nil
  if is_book and quarto.doc.is_format('html:js') then
    arguments = { 'quarto', 'chapter', quarto.project.directory, quarto.doc.input_file }
  end
  document = document:walk({ Div = without_marks, Span = without_marks })
  return pandoc.utils.run_json_filter(document, 'bbi', arguments)
end
