package io.bennu.engine.stripe;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.Lz4;
import io.bennu.engine.blob.Part;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a group's keys and columns lie in its blob, and the bounds of their values. It is read in
 * place. A column that has no entry holds its default in every row.
 *
 * <pre>
 * directory  entry count, row count, size of all keys, and the positions in it of the keys' section,
 *            of the fences and of the sets (4 each); the entries, by ascending column id; the rest
 * entry      column id, position of its {@link Section}, its place in the stripes, position of its
 *            dictionary, size of its bytes, start of its {@link Symbols} in the blob or 0 (4 each),
 *            minimum, maximum, id of the symbols (8 each), {@link Form}, exponent, has NULLs (1 each)
 * fences     how many bytes all keys share (4); for each stripe of keys, the end of its fence (4);
 *            the fences, each the least that tells the stripe from the one before, less those bytes
 * sets       list of lists of column ids
 * </pre>
 */
public final class Directory implements Part {
  /** The ids of the columns that say when and how each row was written. */
  public static final int COMMIT_MILLIS = -4;

  public static final int COMMIT_COUNTER = -3;
  public static final int TIMESTAMP_LEAD = -2;
  public static final int SET_NUMBER = -1;

  /** The low bits of a commit number, which are not milliseconds. */
  public static final int COUNTER_BITS = 16;

  /** In the cache, a column has a place as it is stored, and one with later changes applied. */
  static final int SLOTS_PER_ENTRY = 2;

  static final int ROW_COUNT = 4;
  static final int KEY_BYTES = 8;
  static final int KEYS = 12;
  static final int FENCES = 16;
  static final int SETS = 20;
  static final int HEADER_BYTES = 24;

  static final int SECTION = 4;
  static final int PLACE = 8;
  static final int DICTIONARY = 12;
  static final int TEXT_BYTES = 16;
  static final int SYMBOLS = 20;
  static final int MIN = 24;
  static final int MAX = 32;
  static final int SYMBOLS_ID = 40;
  static final int FORM = 48;
  static final int EXPONENT = 49;
  static final int HAS_NULLS = 50;
  static final int ENTRY_BYTES = 51;

  private final byte[] bytes;

  /** A copy, since a get of a wide row would miss the processor's cache at each entry. */
  private final int[] columnIds;

  private final int[] memoryBytes;

  /** By slot. Races lose a count now and then. */
  private final char[] smallReads;

  public Directory(byte[] bytes) {
    this.bytes = bytes;
    this.columnIds =
        new int[Objects.checkIndex(Bytes.getInt(bytes, 0), bytes.length / ENTRY_BYTES + 1)];
    this.memoryBytes = new int[columnIds.length];
    for (int entry = 0; entry < columnIds.length; entry++) {
      columnIds[entry] = Bytes.getInt(bytes, at(entry, 0));
      memoryBytes[entry] = form(entry).isLong()
          ? rowCount() * ((Bits.widthOf(max(entry) - min(entry)) + 7) / Byte.SIZE)
          : textBytes(entry) + rowCount();
    }
    this.smallReads = new char[SLOTS_PER_ENTRY * columnIds.length];
  }

  static int at(int entry, int field) {
    return HEADER_BYTES + entry * ENTRY_BYTES + field;
  }

  public int entryCount() {
    return columnIds.length;
  }

  int rowCount() {
    return Bytes.getInt(bytes, ROW_COUNT);
  }

  public int columnId(int entry) {
    return columnIds[entry];
  }

  /** The column's entry, or a negative number. */
  public int find(int columnId) {
    return find(columnIds, columnId);
  }

  /** By entry. To read only. */
  public int[] columnIds() {
    return columnIds;
  }

  public static int find(int[] columnIds, int columnId) {
    int usual = columnId - COMMIT_MILLIS;
    return usual < columnIds.length && columnIds[usual] == columnId
        ? usual
        : Arrays.binarySearch(columnIds, columnId);
  }

  /** The least stored long or {@link Bytes#prefix}; above {@link #max} if all are NULL. */
  public long min(int entry) {
    return Bytes.getLong(bytes, at(entry, MIN));
  }

  public long max(int entry) {
    return Bytes.getLong(bytes, at(entry, MAX));
  }

  public boolean hasNulls(int entry) {
    return bytes[at(entry, HAS_NULLS)] != 0;
  }

  Form form(int entry) {
    return Form.of(bytes[at(entry, FORM)]);
  }

  int exponent(int entry) {
    return bytes[at(entry, EXPONENT)];
  }

  int place(int entry) {
    return Bytes.getInt(bytes, at(entry, PLACE));
  }

  public int textBytes(int entry) {
    return Bytes.getInt(bytes, at(entry, TEXT_BYTES));
  }

  /** About the size of a column in the cache. */
  public int memoryBytes(int entry) {
    return memoryBytes[entry];
  }

  /** Tells the size on disk of each section, once, and of each dictionary that lies apart. */
  public void forEachColumnSize(ColumnSizes sizes) {
    Set<Integer> told = new HashSet<>();
    for (int entry = 0; entry < columnIds.length; entry++) {
      if (told.add(Bytes.getInt(bytes, at(entry, SECTION)))) {
        sizes.add(columnIds[entry], section(entry).byteSize());
      }
      if (form(entry) == Form.LARGE_DICTIONARY) {
        Section dictionary = new Section(bytes, Bytes.getInt(bytes, at(entry, DICTIONARY)));
        sizes.add(columnIds[entry], dictionary.byteSize());
      }
    }
  }

  /** About the size of the row keys in the cache. */
  public int keyBytes() {
    return Bytes.getInt(bytes, KEY_BYTES);
  }

  Section section(int entry) {
    return new Section(bytes, Bytes.getInt(bytes, at(entry, SECTION)));
  }

  /** The table by which the column's texts are encoded, if they are. */
  byte @Nullable [] symbols(Blob blob, int entry) {
    int start = Bytes.getInt(bytes, at(entry, SYMBOLS));
    return start == 0
        ? null
        : SymbolTables.read(blob, start, Bytes.getLong(bytes, at(entry, SYMBOLS_ID)));
  }

  void readDictionary(Blob blob, int entry, int from, int to, Section.BlockReader reader) {
    int at = Bytes.getInt(bytes, at(entry, DICTIONARY));
    if (form(entry) == Form.SMALL_DICTIONARY) {
      reader.read(new ByteReader(bytes, at, bytes.length), from, to);
    } else {
      new Section(bytes, at).read(blob, 0, from, to, reader);
    }
  }

  /** At least one row of a column, from the disk. Its bytes and offsets are new arrays. */
  public Vector read(Blob blob, int entry, int from, int to, Space space) {
    try {
      return new ColumnReader(this, entry, from, to, space).read(blob);
    } catch (RuntimeException e) {
      throw blob.undecodable(e);
    }
  }

  /** The keys by row, from the disk. Only those of these rows, at least one, need be right. */
  public BytesVector keys(Blob blob, int from, int to) {
    try {
      return readKeys(blob, from, to);
    } catch (RuntimeException e) {
      throw blob.undecodable(e);
    }
  }

  private BytesVector readKeys(Blob blob, int from, int to) {
    Section section = new Section(bytes, Bytes.getInt(bytes, KEYS));
    int[] offsets = new int[to + 1];
    int[] next = {from - from % section.stripeRows()};
    ByteWriter data = writerFor((long) keyBytes() * (to - next[0]) / rowCount(), blob);
    section.read(blob, 0, from, to, (in, first, end) -> {
      SortedKeys.read(in, end, data, offsets, next[0] + 1);
      next[0] += end;
    });
    return new BytesVector(data.array(), offsets, to, null, null);
  }

  /**
   * The row with a key, or else the complement of the row that it would be. The key must lie from
   * the group's first to its last. It reads one stripe.
   */
  public int search(Blob blob, byte[] key, int from, int to) {
    try {
      return searchStripes(blob, key, from, to);
    } catch (RuntimeException e) {
      throw blob.undecodable(e);
    }
  }

  private int searchStripes(Blob blob, byte[] key, int from, int to) {
    Section section = new Section(bytes, Bytes.getInt(bytes, KEYS));
    int at = Bytes.getInt(bytes, FENCES);
    int rest = from + Bytes.getInt(bytes, at);
    int stripe = 0;
    for (int high = section.stripeCount() - 1; stripe < high; ) {
      int middle = (stripe + high + 1) >>> 1;
      int start = Bytes.getInt(bytes, at + Integer.BYTES * middle);
      int end = Bytes.getInt(bytes, at + Integer.BYTES * (middle + 1));
      if (Bytes.compare(bytes, start, end, key, rest, to) <= 0) {
        stripe = middle;
      } else {
        high = middle - 1;
      }
    }
    ByteReader block = section.block(blob.readChunks(section, stripe, stripe + 1), stripe, 0);
    int index = SortedKeys.search(block, key, from, to);
    int firstRow = stripe * section.stripeRows();
    return index < 0 ? index - firstRow : index + firstRow;
  }

  /** With room for the size that the directory gives, as far as the blob's own bears it out. */
  static ByteWriter writerFor(long size, Blob blob) {
    return new ByteWriter((int) Math.min(size, (long) Lz4.MOST_EXPANSION * blob.length()));
  }

  /** The sets of column ids that {@link #SET_NUMBER} counts from 1. */
  public List<int[]> sets() {
    return new ByteReader(bytes, Bytes.getInt(bytes, SETS), bytes.length).getList(set -> {
      int[] ids = new int[set.getItemCount()];
      Arrays.setAll(ids, index -> set.getCount());
      return ids;
    });
  }

  /** Adds to a count that lasts while the directory is cached, one for each further slot. */
  public int countSmallReads(int entry, int added) {
    smallReads[entry] = (char) Math.min(Character.MAX_VALUE, smallReads[entry] + added);
    return smallReads[entry];
  }

  public void forgetSmallReads(int entry) {
    smallReads[entry] = 0;
  }

  @Override
  public long byteSize() {
    return 80L
        + bytes.length
        + 2L * Integer.BYTES * columnIds.length
        + (long) Character.BYTES * smallReads.length;
  }
}
