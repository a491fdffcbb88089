# Writes the files of catalog/ as C arrays. Run as: cmake -DFOLDER=.. -DOUTPUT=.. -P embed_catalog.cmake
file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*.yaml")
set(arrays "")
set(entries "")
foreach(name IN LISTS names)
  string(MAKE_C_IDENTIFIER "${name}" symbol)
  file(READ "${FOLDER}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${symbol}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${name}\", (const char *)${symbol}, sizeof ${symbol} - 1},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"metrics/catalog.h\"\n${arrays}"
  "const rp_catalog_file rp_embedded_catalog[] = {\n${entries}    {0}};\n")
