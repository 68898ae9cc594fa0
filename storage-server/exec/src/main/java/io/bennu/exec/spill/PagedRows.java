package io.bennu.exec.spill;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** Reads {@link SpilledRows} by number, and keeps the last few chunks. For one thread. */
public final class PagedRows {
  /** A frame has up to this many bounds, each of which moves through the rows on its own. */
  private static final int PAGES = 6;

  private record Page(Batch rows, long first, long end) {}

  private final SpilledRows rows;
  private final Deque<Page> recent = new ArrayDeque<>();

  public PagedRows(SpilledRows rows, MemoryAccount.Share memory) {
    this.rows = rows;
    memory.resize(Math.min(PAGES, rows.chunks().size()) * Footprint.of(rows.largestChunk()));
  }

  /** The vector that holds a column of a row. */
  public Vector vector(long row, int column) {
    return page(row).rows.column(column);
  }

  /** The position of a row in its {@link #vector}. */
  public int position(long row) {
    return (int) (row - page(row).first);
  }

  /** The value in the first column, which must be a number that fits an int. */
  public int intAt(long row) {
    Page page = page(row);
    return (int) ((LongVector) page.rows.column(0)).values()[(int) (row - page.first)];
  }

  private Page page(long row) {
    Page latest = recent.peek();
    return latest != null && row >= latest.first && row < latest.end ? latest : turnTo(row);
  }

  private Page turnTo(long row) {
    for (Iterator<Page> pages = recent.iterator(); pages.hasNext(); ) {
      Page page = pages.next();
      if (row >= page.first && row < page.end) {
        pages.remove();
        recent.push(page);
        return page;
      }
    }
    if (recent.size() == PAGES) {
      recent.removeLast();
    }
    int chunk = rows.chunkOf(row);
    recent.push(new Page(rows.chunks().get(chunk), rows.firstRow(chunk), rows.firstRow(chunk + 1)));
    return recent.getFirst();
  }
}
