# Small sources that are made from the names of files.
set(generated_dir ${PROJECT_BINARY_DIR}/generated)

# Writes a header with one line `WS_ENTRY(name)` for each file name.c.
function(generate_name_list header)
    set(lines "")
    foreach(path ${ARGN})
        get_filename_component(name ${path} NAME_WE)
        string(APPEND lines "WS_ENTRY(${name})\n")
    endforeach()
    file(CONFIGURE OUTPUT ${generated_dir}/${header} CONTENT "${lines}")
endfunction()

# Writes the table behind src/base/resource.h, which holds each of the given files.
function(generate_resources source)
    set(definitions "")
    set(rows "")
    set(paths "")
    foreach(name ${ARGN})
        string(MAKE_C_IDENTIFIER "ws_embedded_${name}" symbol)
        string(APPEND definitions "WS_EMBED(${symbol}, \"${PROJECT_SOURCE_DIR}/${name}\");\n")
        string(APPEND rows "    {\"${name}\", ${symbol}, ${symbol}_end},\n")
        list(APPEND paths ${PROJECT_SOURCE_DIR}/${name})
    endforeach()
    configure_file(${PROJECT_SOURCE_DIR}/cmake/resource_table.c.in ${generated_dir}/${source} @ONLY)
    set_source_files_properties(${generated_dir}/${source} PROPERTIES OBJECT_DEPENDS "${paths}")
endfunction()
