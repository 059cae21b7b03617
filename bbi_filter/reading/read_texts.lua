-- Reads many texts in one pandoc process, which is slow to start.
-- In: a JSON list of [format, text]. Out: one line of JSON for each text.
for _, source in ipairs(pandoc.json.decode(io.read('a'))) do
  io.write(pandoc.write(pandoc.read(source[2], source[1]), 'json'), '\n')
  io.flush()
end
