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
