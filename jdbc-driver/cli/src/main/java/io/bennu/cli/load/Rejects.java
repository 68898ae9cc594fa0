package io.bennu.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.BennuException;
import io.bennu.cli.Failures;
import io.bennu.cli.Text;
import io.bennu.cli.files.OutputFile;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides what a bad row does: it stops the load, or with {@code --skip-bad} is set aside. */
final class Rejects implements Closeable {
  private static final int REASONS_SHOWN = 100;
  private static final int PAGE_ROWS = 1 << 16;

  private final Input input;
  private final Notices notices;
  private final @Nullable OutputFile file;

  /** A bit for each row near a bad one. */
  private final Map<Long, BitSet> pages = new HashMap<>();

  private long count;

  /** Opens the file at once, so that a bad path loads nothing. */
  Rejects(Input input, @Nullable File file, Notices notices) throws IOException {
    this.input = input;
    this.notices = notices;
    this.file = file == null ? null : new OutputFile(file);
  }

  boolean areSkipped() {
    return file != null;
  }

  long count() {
    return count;
  }

  /** @param number the row's place among the source's, from 0 */
  void add(long number, long line, BennuException reason) {
    if (file == null) {
      throw located(line, reason);
    }
    pages.computeIfAbsent(number / PAGE_ROWS, page -> new BitSet()).set((int) (number % PAGE_ROWS));
    if (++count <= REASONS_SHOWN) {
      notices.skipped(located(line, reason).getMessage());
    } else if (count == REASONS_SHOWN + 1) {
      notices.skipped("more rows. Their reasons are not shown.");
    }
  }

  BennuException located(long line, BennuException reason) {
    return reason.at(input.place(line));
  }

  /** Call it once the good rows are loaded. */
  void save(Source source, long loaded) throws SQLException {
    try {
      save(source);
    } catch (IOException | BennuException e) {
      throw Failures.followedBy(
          e,
          "The load itself is whole, with %s, but the bad rows are not saved."
              .formatted(Text.count(loaded, "row")));
    }
  }

  /** With no bad rows the file is left empty, so that those of an earlier load are not mistaken. */
  private void save(Source source) throws IOException {
    if (file != null) {
      if (count > 0) {
        if (!input.encoding().equals(UTF_8)) {
          // The mark overrides --encoding when the file is loaded.
          file.writer().write(Text.BYTE_ORDER_MARK);
        }
        source.copy(this::contains, file.writer());
      }
      file.finish();
    }
  }

  boolean contains(long number) {
    BitSet page = pages.get(number / PAGE_ROWS);
    return page != null && page.get((int) (number % PAGE_ROWS));
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
