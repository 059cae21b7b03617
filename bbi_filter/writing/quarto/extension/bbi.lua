-- Quarto looks for a JSON filter beside the document, so this one calls the bbi on the PATH.
function Pandoc(document)
  local arguments = { FORMAT }
  local is_book = document.meta.book ~= nil and quarto.project.directory ~= nil
  if is_book and quarto.doc.is_format('html:js') then
    arguments = { 'quarto', 'chapter', quarto.project.directory, quarto.doc.input_file }
  end
  return pandoc.utils.run_json_filter(document, 'bbi', arguments)
end
