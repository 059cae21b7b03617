-- Reads many texts in one pandoc process, which is slow to start.
-- In: a JSON list of [format, text]. Out: one line of JSON for each text.
-- It is a custom reader so as to get the command line's options, such as the abbreviations.
function Reader(input, options)
  for _, source in ipairs(pandoc.json.decode(tostring(input))) do
    -- bbi caches the result by the text alone, so reST's `include` may open no file.
    local files = source[1] == 'rst' and {} or nil
    io.write(pandoc.write(pandoc.read(source[2], source[1], options, files), 'json'), '\n')
    io.flush()
  end
  return pandoc.Pandoc({})
end
