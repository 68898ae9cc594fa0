package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.buffer.WriteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rows of parameter values as they were bound, with numbers and times unboxed. They are converted
 * only when the statement runs, so a batch survives a change to its table.
 */
public final class Parameters implements AutoCloseable {
  static final byte UNSET = 0;
  static final byte BOXED = 1;
  static final byte LONG = 2;
  static final byte DOUBLE = 3;
  static final byte MILLIS = 4;
  static final byte IN_COLUMN = 5;

  private static final int CELL_BYTES = 1 + Long.BYTES + Integer.BYTES;
  private static final int OBJECT_BYTES = 40;

  /** The first rows go to disk at this size, and later ones at the next, to hold less meanwhile. */
  private static final long FIRST_SPILL_BYTES =
      Math.min(MemoryBudget.PROCESS.limit(MemoryBudget.Use.BUFFERS) / 3, 128 << 20);

  private static final long LATER_SPILL_BYTES = 1 << 20;

  /** One row of no values. */
  public static final Parameters NONE = new Parameters(0);

  private final int width;
  private int rowCount = 1;
  /** The memory above which its rows go to disk. */
  private long mostHeld = Long.MAX_VALUE;

  private @Nullable Supplier<Spill> spills;
  private @Nullable Spill spilled;

  /** The cell that the arrays start with. The earlier ones have been spilled. */
  private int firstHeld;

  private long spilledBytes;
  private long valueBytes;
  private long overheadBytes;
  private byte[] tags;
  private long[] numbers;
  private @Nullable Object[] boxed;
  private @Nullable Columns columns;

  /** Where the first rows of a large batch go. */
  public interface Spill extends AutoCloseable {
    /** Takes a copy of the rows. */
    void append(Parameters rows);

    @Override
    void close();
  }

  /** Rows that were given as vectors, one for each parameter. */
  record Columns(Batch rows, List<DataType> types) {
    @Nullable
    Object value(int row, int index) {
      return rows.column(index).box(types.get(index), rows.position(row));
    }
  }

  /** One row, with nothing set. The setters change this first row. */
  public Parameters(int width) {
    this.width = width;
    tags = new byte[width];
    numbers = new long[width];
    boxed = new Object[width];
  }

  public int width() {
    return width;
  }

  public int rowCount() {
    return rowCount;
  }

  /** Sets null or a {@link Values canonical value}. */
  public void set(int index, @Nullable Object value) {
    tags[index] = BOXED;
    boxed[index] = value;
  }

  public void setLong(int index, long value) {
    tags[index] = LONG;
    numbers[index] = value;
  }

  public void setDouble(int index, double value) {
    tags[index] = DOUBLE;
    numbers[index] = Double.doubleToRawLongBits(value);
  }

  /** Sets a zoneless time. */
  public void setMillis(int index, long millis) {
    tags[index] = MILLIS;
    numbers[index] = millis;
  }

  public void unsetAll() {
    Arrays.fill(tags, UNSET);
    Arrays.fill(boxed, null);
  }

  /** The index of the first row's first value that is not set, or -1. */
  public int firstUnset() {
    for (int i = 0; spilled == null && i < width; i++) {
      if (tags[i] == UNSET) {
        return i;
      }
    }
    return -1;
  }

  boolean allSet() {
    return firstUnset() < 0;
  }

  public void requireAllSet() {
    if (!allSet()) {
      throw SqlError.PARAMETER_NOT_SET.with(
          "Parameter %d of %d has no value. Set it through a PreparedStatement."
              .formatted(firstUnset() + 1, width));
    }
  }

  /** Appends a copy of the other's first row. */
  public void addRow(Parameters row) {
    if (valueBytes + overheadBytes > mostHeld) {
      spill();
    }
    if ((rowCount + 1L) * Math.max(1, width) > Integer.MAX_VALUE - 8) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A batch can have at most 2 billion values. Run several in one transaction.");
    }
    int at = rowCount * width - firstHeld;
    long values = valueBytes;
    long overhead = overheadBytes + (long) width * CELL_BYTES;
    for (int i = 0; i < width; i++) {
      Object value = row.boxed[i];
      if (value != null) {
        overhead += OBJECT_BYTES;
        values += size(value);
      }
    }
    WriteBuffer.checkSize(values, overhead);
    valueBytes = values;
    overheadBytes = overhead;
    if (at + width > tags.length) {
      int capacity = at + at / 2 + width;
      numbers = Arrays.copyOf(numbers, capacity);
      boxed = Arrays.copyOf(boxed, capacity);
      tags = Arrays.copyOf(tags, capacity);
    }
    System.arraycopy(row.tags, 0, tags, at, width);
    System.arraycopy(row.numbers, 0, numbers, at, width);
    System.arraycopy(row.boxed, 0, boxed, at, width);
    rowCount++;
  }

  private void spill() {
    spilled = spilled == null ? requireNonNull(spills).get() : spilled;
    spilled.append(held());
    firstHeld = rowCount * width;
    spilledBytes += valueBytes + overheadBytes;
    valueBytes = 0;
    overheadBytes = 0;
    mostHeld = Math.min(mostHeld, LATER_SPILL_BYTES);
    tags = new byte[0];
    numbers = new long[0];
    boxed = new Object[0];
  }

  /** A view of the rows that are in memory. */
  public Parameters held() {
    Parameters held = batch(width, 0);
    held.rowCount = rowCount - firstHeld / width;
    held.tags = tags;
    held.numbers = numbers;
    held.boxed = boxed;
    return held;
  }

  /** Lets a batch move its rows out of memory once they take so many bytes. Close it then. */
  public Parameters spilling(long above, Supplier<Spill> to) {
    mostHeld = Math.min(FIRST_SPILL_BYTES, above);
    spills = to;
    return this;
  }

  /** Has a batch that can spill do so sooner. */
  public Parameters spillingAbove(long bytes) {
    mostHeld = Math.min(mostHeld, bytes);
    return this;
  }

  /** Null if every row is in memory. */
  public @Nullable Spill spilled() {
    return spilled;
  }

  /** Only a session's own batches are read back. */
  private SpilledCells onDisk() {
    return (SpilledCells) requireNonNull(spilled);
  }

  /** About how many of its rows take so many bytes. */
  int rowsIn(int bytes) {
    return (int) Math.min(
        rowCount, (long) bytes * rowCount / (1 + spilledBytes + valueBytes + overheadBytes));
  }

  @Override
  public void close() {
    if (spilled != null) {
      spilled.close();
    }
  }

  private static long size(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length();
    } else if (value instanceof List<?> elements) {
      return elements.stream().mapToLong(element -> Long.BYTES + size(element)).sum();
    }
    return value instanceof byte[] bytes ? bytes.length : 0;
  }

  /** A batch with no rows yet, and room for some. */
  public static Parameters batch(int width, int capacity) {
    Parameters batch = new Parameters(width);
    batch.rowCount = 0;
    batch.tags = new byte[width * capacity];
    batch.numbers = new long[width * capacity];
    batch.boxed = new Object[width * capacity];
    return batch;
  }

  /** A batch that refers to these rows, and takes no more. Each value is valid for its type. */
  public static Parameters of(Batch rows, List<DataType> types) {
    Columns given = new Columns(rows, types);
    if (rows.rowCount() == 1) {
      // A single row may be copied by addRow.
      Parameters row = new Parameters(types.size());
      Arrays.setAll(row.boxed, index -> given.value(0, index));
      Arrays.fill(row.tags, BOXED);
      return row;
    }
    Parameters batch = batch(types.size(), 0);
    batch.rowCount = rows.rowCount();
    batch.tags = new byte[Math.multiplyExact(batch.width, batch.rowCount)];
    Arrays.fill(batch.tags, IN_COLUMN);
    batch.columns = given;
    return batch;
  }

  @Nullable
  Columns columns() {
    return columns;
  }

  /** A cell is {@code row * width + index}. */
  byte tag(int cell) {
    return cell >= firstHeld ? tags[cell - firstHeld] : onDisk().tag(cell);
  }

  long number(int cell) {
    return cell >= firstHeld ? numbers[cell - firstHeld] : onDisk().number(cell);
  }

  public @Nullable Object value(int cell) {
    return switch (tag(cell)) {
      case LONG -> Long.valueOf(number(cell));
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(number(cell)));
      case MILLIS -> Instant.ofEpochMilli(number(cell));
      case IN_COLUMN -> requireNonNull(columns).value(cell / width, cell % width);
      default -> cell >= firstHeld ? boxed[cell - firstHeld] : onDisk().boxed(cell);
    };
  }
}
