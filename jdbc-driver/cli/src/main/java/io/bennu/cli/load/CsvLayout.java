package io.bennu.cli.load;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the table lies in a delimited file.
 *
 * @param linesAbove the lines before the header or the first row
 * @param names of the fields; empty if the file has no records
 * @param assumptions what the user should be told
 */
record CsvLayout(
    CsvDialect dialect,
    int linesAbove,
    @Nullable CsvRecord header,
    List<String> names,
    List<String> assumptions) {}
