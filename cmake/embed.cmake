# Writes a folder's files as C arrays, to NAME.c. Run as: cmake -DFOLDER=.. -DNAME=.. -P embed.cmake
file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*.yaml" "${FOLDER}/*.json" "${FOLDER}/*.hip" "${FOLDER}/*.py")
set(arrays "")
set(entries "")
foreach(name IN LISTS names)
  string(MAKE_C_IDENTIFIER "${name}" symbol)
  file(READ "${FOLDER}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${symbol}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${name}\", (const char *)${symbol}, sizeof ${symbol} - 1, NULL},\n")
endforeach()
file(WRITE "${NAME}.c" "#include \"metrics/catalog.h\"\n${arrays}"
  "const rp_catalog_file rp_${NAME}[] = {\n${entries}    {0}};\n")
