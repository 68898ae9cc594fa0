package io.bennu.engine.stripe;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.blob.Chunks;
import io.bennu.engine.blob.Window;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the blobs of groups, one after another, and decides which columns share a {@link Section}.
 * A get pays one read for each section that it needs, and a scan for all the columns of each.
 */
public final class GroupEncoder {
  /** A family's narrow columns take a section for each so many bytes a row, up to a few. */
  private static final int NARROW_ROW_BYTES = 32;

  private static final int MAX_NARROW_SECTIONS = 8;

  /** With fewer rows, the headers of narrow blocks would outweigh their values. */
  private static final int MIN_NARROW_ROWS = 32;

  /**
   * Text of so many bytes a row lies apart from the numbers, so that their scans do not read it.
   */
  private static final int WIDE_BYTES = 8;

  /** Values of this size have a section of their own. */
  private static final int HUGE_BYTES = 2048;

  private final BlobStore blobs;
  private final Dictionary dictionary = new Dictionary();
  private final long[] scratch = new long[Section.MAX_STRIPE_ROWS];
  private final ByteWriter buffer = new ByteWriter(1024);
  private final ByteWriter directory = new ByteWriter(1024);
  private final Map<ColumnWriter, Integer> entries = new LinkedHashMap<>();

  /** By the id of the first column that they serve. */
  private final Map<Integer, SymbolTrainer> trainers = new HashMap<>();

  private int rowCount;

  /** When and how each row was written. A set number of 0 stands for a row that is not simple. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Writes(
      long[] timestamps, long[] commits, long[] setNumbers, Collection<List<Integer>> sets) {}

  /** The blob's one part is the {@link Directory}, and it has further slots for each entry. */
  public record Encoded(Blob blob, Directory directory) {
    /** About the size of the whole group in the cache. */
    public int memoryBytes() {
      return directory.keyBytes()
          + IntStream.range(0, directory.entryCount())
              .map(directory::memoryBytes)
              .sum();
    }
  }

  public GroupEncoder(BlobStore blobs) {
    this.blobs = blobs;
  }

  /** The vectors of bytes must have no codes, and no bytes for a NULL. */
  public Encoded write(BytesVector keys, Writes writes, List<Column> columns, Batch values) {
    rowCount = keys.entryCount();
    List<ColumnWriter> versions = versions(writes);
    List<ColumnWriter> ofKey = new ArrayList<>();
    Map<String, List<ColumnWriter>> families = new LinkedHashMap<>();
    for (int index = 0; index < columns.size(); index++) {
      Column column = columns.get(index);
      ColumnWriter writer = prepare(column, values.column(index), keys);
      if (writer.valueCount() > 0 || column.defaultValue() != null) {
        (column.isKey()
                ? ofKey
                : families.computeIfAbsent(column.family(), family -> new ArrayList<>()))
            .add(writer);
      }
    }
    entries.clear();
    Stream.concat(Stream.of(versions, ofKey), families.values().stream())
        .flatMap(List::stream)
        .sorted(Comparator.comparingInt(writer -> writer.columnId))
        .forEachOrdered(writer -> entries.put(writer, entries.size()));
    directory.truncate(0);
    directory.reserve(Directory.at(entries.size(), 0));
    Chunks chunks = blobs.newBlob(buffer);
    writeKeys(keys, ofKey, chunks);
    writeSection(versions, MIN_NARROW_ROWS, chunks);
    families.values().forEach(family -> writeFamily(family, chunks));
    entries.forEach((writer, entry) -> describe(writer, entry, chunks));
    int keyBytes = keys.end(rowCount - 1) - keys.start(0);
    finishDirectory(keyBytes, writes.sets());
    byte[] part = directory.toArray();
    Blob blob = blobs.create(chunks, List.of(part), Directory.SLOTS_PER_ENTRY * entries.size());
    return new Encoded(blob, new Directory(part));
  }

  /** A timestamp is mostly the time in its commit number, so only its lead on that is stored. */
  private List<ColumnWriter> versions(Writes writes) {
    long[] millis = new long[rowCount];
    long[] counters = new long[rowCount];
    long[] leads = new long[rowCount];
    for (int row = 0; row < rowCount; row++) {
      millis[row] = writes.commits[row] >> Directory.COUNTER_BITS;
      counters[row] = writes.commits[row] - (millis[row] << Directory.COUNTER_BITS);
      leads[row] = writes.timestamps[row] - millis[row];
    }
    return List.of(
        longs(Directory.COMMIT_MILLIS, millis),
        longs(Directory.COMMIT_COUNTER, counters),
        longs(Directory.TIMESTAMP_LEAD, leads),
        longs(Directory.SET_NUMBER, writes.setNumbers));
  }

  private ColumnWriter longs(int id, long[] values) {
    ColumnWriter writer = new ColumnWriter(id, new LongVector(values, null), rowCount, scratch);
    writer.takeLongs(values, false);
    return writer;
  }

  private ColumnWriter prepare(Column column, Vector vector, BytesVector keys) {
    ColumnWriter writer = new ColumnWriter(column.id(), vector, rowCount, scratch);
    TypeKind.Category category = column.type().category();
    if (vector instanceof BytesVector bytes) {
      writer.takeBytes(
          bytes, category == TypeKind.Category.TEMPORAL, column.isKey() ? keys : null, dictionary);
    } else {
      writer.takeLongs(((LongVector) vector).values(), category == TypeKind.Category.FLOATING);
    }
    return writer;
  }

  private void writeKeys(BytesVector keys, List<ColumnWriter> columns, Chunks chunks) {
    List<Section.BlockWriter> blocks = new ArrayList<>(List.of(new SortedKeys(keys)));
    blocks.addAll(columns);
    int at = Section.write(blocks, rowCount, 1, chunks, directory);
    setPlaces(columns, at, 1);
    set(Directory.KEYS, at);
    Section section = new Section(directory.array(), at);
    int stripes = section.stripeCount();
    int shared = rowCount == 1 ? 0 : SortedKeys.shared(keys, 0, rowCount - 1);
    int fences = directory.reserve(Integer.BYTES * (1 + stripes));
    set(Directory.FENCES, fences);
    set(fences, shared);
    for (int stripe = 0, row = 0; stripe < stripes; stripe++, row += section.stripeRows()) {
      int length = row == 0 ? shared : SortedKeys.shared(keys, row - 1, row) + 1;
      directory.put(keys.data(), keys.start(row) + shared, keys.start(row) + length);
      set(fences + Integer.BYTES * (1 + stripe), directory.size());
    }
  }

  private void writeFamily(List<ColumnWriter> family, Chunks chunks) {
    List<ColumnWriter> narrow = new ArrayList<>();
    List<ColumnWriter> wide = new ArrayList<>();
    for (ColumnWriter column : family) {
      if (column.form != Form.TEXTS || column.byteSize() <= (long) WIDE_BYTES * rowCount) {
        narrow.add(column);
      } else if (column.byteSize() < (long) HUGE_BYTES * rowCount) {
        wide.add(column);
      } else {
        writeSection(List.of(column), 1, chunks);
      }
    }
    writeSymbols(wide, chunks);
    writeSection(wide, 1, chunks);
    long bytes = narrow.stream().mapToLong(ColumnWriter::byteSize).sum();
    int count = (int) Math.min(MAX_NARROW_SECTIONS, 1 + bytes / rowCount / NARROW_ROW_BYTES);
    for (int section = 0; section < count; section++) {
      writeSection(
          narrow.subList(narrow.size() * section / count, narrow.size() * (section + 1) / count),
          MIN_NARROW_ROWS,
          chunks);
    }
  }

  /** The texts of a section share a table, which is a chunk of its own. */
  private void writeSymbols(List<ColumnWriter> columns, Chunks chunks) {
    List<Texts> texts =
        columns.stream().map(column -> requireNonNull(column.texts)).toList();
    Symbols symbols = columns.isEmpty()
        ? null
        : trainers
            .computeIfAbsent(columns.get(0).columnId, id -> new SymbolTrainer())
            .encode(texts);
    if (symbols != null) {
      for (Texts each : texts) {
        each.symbolsAt = chunks.out().size();
        each.symbolsId = symbols.id;
      }
      symbols.write(chunks.out());
      chunks.endChunk();
    }
  }

  private void writeSection(List<ColumnWriter> columns, int minStripeRows, Chunks chunks) {
    if (!columns.isEmpty()) {
      setPlaces(columns, Section.write(columns, rowCount, minStripeRows, chunks, directory), 0);
    }
  }

  private void setPlaces(List<ColumnWriter> columns, int section, int firstPlace) {
    for (int index = 0; index < columns.size(); index++) {
      int entry = requireNonNull(entries.get(columns.get(index)));
      set(Directory.at(entry, Directory.SECTION), section);
      set(Directory.at(entry, Directory.PLACE), firstPlace + index);
    }
  }

  private void describe(ColumnWriter column, int entry, Chunks chunks) {
    int dictionaryAt = 0;
    Texts texts = column.texts;
    if (texts != null && column.form == Form.LARGE_DICTIONARY) {
      writeSymbols(List.of(column), chunks);
      dictionaryAt = Section.write(List.of(texts), texts.count(), 1, chunks, directory);
    } else if (texts != null && column.form == Form.SMALL_DICTIONARY) {
      dictionaryAt = directory.size();
      texts.write(0, texts.count(), directory);
    }
    int at = Directory.at(entry, 0);
    set(at, column.columnId);
    set(at + Directory.DICTIONARY, dictionaryAt);
    set(at + Directory.TEXT_BYTES, column.textBytes);
    set(at + Directory.SYMBOLS, texts == null ? 0 : texts.symbolsAt);
    byte[] bytes = directory.array();
    Bytes.setLong(bytes, at + Directory.MIN, column.min);
    Bytes.setLong(bytes, at + Directory.MAX, column.max);
    Bytes.setLong(bytes, at + Directory.SYMBOLS_ID, texts == null ? 0 : texts.symbolsId);
    bytes[at + Directory.FORM] = column.form.code();
    bytes[at + Directory.EXPONENT] = (byte) column.exponent;
    bytes[at + Directory.HAS_NULLS] = (byte) (column.hasNulls() ? 1 : 0);
  }

  private void finishDirectory(int keyBytes, Collection<List<Integer>> sets) {
    set(0, entries.size());
    set(Directory.ROW_COUNT, rowCount);
    set(Directory.KEY_BYTES, keyBytes);
    set(Directory.SETS, directory.size());
    directory.putCount(sets.size());
    for (List<Integer> ids : sets) {
      directory.putCount(ids.size());
      ids.forEach(directory::putCount);
    }
    directory.put(new byte[Window.SLACK], 0, Window.SLACK);
  }

  private void set(int at, int value) {
    Bytes.setInt(directory.array(), at, value);
  }
}
