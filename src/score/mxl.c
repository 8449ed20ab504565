#include "score/mxl.h"

#include "audio/folder.h"
#include "score/xml.h"

#include <string.h>
#include <zip.h>

constexpr int CHUNK_SIZE = 1 << 16;

[[nodiscard]] static int fail_archive(const char *name, zip_error_t *cause, ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is a damaged archive: %s", name,
                   zip_error_strerror(cause));
}

/* The size that the archive states is not believed. */
[[nodiscard]] static int extract(zip_t *archive, zip_int64_t index, const char *name,
                                 ws_bytes *bytes, ws_error *error) {
    zip_file_t *file = zip_fopen_index(archive, (zip_uint64_t)index, 0);
    if (!file) {
        return fail_archive(name, zip_get_error(archive), error);
    }
    bytes->count = 0;
    int status = 0;
    for (zip_int64_t count = 1;
         !status && count && !(status = ws_array_reserve(bytes, CHUNK_SIZE, error));) {
        count = zip_fread(file, bytes->items + bytes->count, CHUNK_SIZE);
        if (count < 0) {
            status = fail_archive(name, zip_file_get_error(file), error);
        } else if ((bytes->count += (size_t)count) > (size_t)WS_MAX_XML_MIB << 20) {
            status = ws_fail(error, WHOSINGS_ERROR_INPUT, "%s unpacks to over the limit of %d MiB",
                             name, WS_MAX_XML_MIB);
        }
    }
    zip_fclose(file);
    return status;
}

/* Gives -1 if the archive has no list, or its list names nothing that it holds. */
[[nodiscard]] static int find_listed(zip_t *archive, const char *name, ws_bytes *scratch,
                                     zip_int64_t *index, ws_error *error) {
    *index = zip_name_locate(archive, "META-INF/container.xml", 0);
    if (*index < 0) {
        return 0;
    }
    WS_TRY(extract(archive, *index, name, scratch, error));
    ws_xml *list;
    const int status = ws_xml_parse(scratch->items, scratch->count, name, &list, error);
    const ws_xml *first = ws_xml_child(ws_xml_child(list, "rootfiles"), "rootfile");
    *index = zip_name_locate(archive, ws_xml_attribute(first, "full-path"), 0);
    ws_xml_free(list);
    return status;
}

static zip_int64_t find_by_extension(zip_t *archive, const char *extensions) {
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *entry = zip_get_name(archive, (zip_uint64_t)i, 0);
        if (entry && ws_has_extension(entry, extensions) && !strstr(entry, "META-INF/") &&
            !strstr(entry, "__MACOSX/")) {
            return i;
        }
    }
    return -1;
}

[[nodiscard]] static int extract_score(zip_t *archive, const char *name, ws_bytes *xml,
                                       ws_error *error) {
    /* MuseScore's own archive lists its style first. Its score is told by its root element. */
    zip_int64_t index = find_by_extension(archive, ".mscx");
    WS_TRY(index < 0 ? find_listed(archive, name, xml, &index, error) : 0);
    index = index < 0 ? find_by_extension(archive, ".musicxml .xml") : index;
    return index < 0 ? ws_fail(error, WHOSINGS_ERROR_INPUT,
                               "%s is an archive with no MusicXML in it; export the score from "
                               "its notation program as MusicXML",
                               name)
                     : extract(archive, index, name, xml, error);
}

int ws_mxl_unpack(const void *bytes, size_t size, const char *name, ws_bytes *xml,
                  ws_error *error) {
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_buffer_create(bytes, size, false, &cause);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : nullptr;
    const int status =
        archive ? extract_score(archive, name, xml, error) : fail_archive(name, &cause, error);
    if (archive) {
        zip_discard(archive);
    } else {
        zip_source_free(source);
    }
    zip_error_fini(&cause);
    return status;
}
