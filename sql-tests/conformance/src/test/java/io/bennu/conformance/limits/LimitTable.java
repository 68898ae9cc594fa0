package io.bennu.conformance.limits;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The table in docs/limits.md. */
final class LimitTable {
  static final Path PAGE = Path.of("../../docs/limits.md");
  private static final Pattern ROW = Pattern.compile("(?m)^\\| (.+?) \\| (.+?) \\| (\\d{5}) \\|");
  private static final Pattern SHARE = Pattern.compile("1/(\\d+) of the heap");

  private LimitTable() {}

  record Row(String what, String most, String sqlState) {

    long limitWith(long heapBytes) {
      Matcher share = SHARE.matcher(most);
      return share.matches()
          ? heapBytes / Integer.parseInt(share.group(1))
          : Long.parseLong(most.replace(",", ""));
    }

    @Override
    public String toString() {
      return what;
    }
  }

  static List<Row> rows() {
    try {
      return ROW.matcher(Files.readString(PAGE))
          .results()
          .map(row -> new Row(row.group(1), row.group(2), row.group(3)))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Row row(String what) {
    return rows().stream().filter(row -> row.what.equals(what)).findFirst().orElseThrow();
  }
}
