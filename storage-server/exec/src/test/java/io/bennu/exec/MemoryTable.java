package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableReader;
import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.PackedLongs;
import io.bennu.api.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A table of boxed rows that takes every liberty that a reader has: it skips all that it may, picks
 * an encoding for each vector, and hides junk under NULLs and between the selected positions.
 */
final class MemoryTable implements TableReader {
  final TableSchema schema;
  final AtomicInteger batchesRead = new AtomicInteger();
  final AtomicInteger columnsLoaded = new AtomicInteger();
  final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  volatile KeySelection lastSelection;
  volatile long lastRowGoal;
  volatile int rowsSelected;

  private final TreeMap<Key, List<Object>> rows = new TreeMap<>();
  private final int batchRows;
  private final int pieceRows;

  /** The key's columns come first. Of rows with the same key, the last stays. */
  MemoryTable(TableSchema schema, List<List<Object>> given, int batchRows, int batchesPerPiece) {
    this.schema = schema;
    this.batchRows = batchRows;
    this.pieceRows = batchRows * batchesPerPiece;
    KeyCodec codec = new KeyCodec(schema);
    for (List<Object> row : given) {
      ByteWriter key = new ByteWriter(16);
      for (int part = 0; part < codec.partCount(); part++) {
        codec.putValue(part, row.get(part), key);
      }
      rows.put(Key.wrap(key.toArray()), row);
    }
  }

  List<List<Object>> rows() {
    return new ArrayList<>(rows.values());
  }

  private List<List<Object>> select(KeySelection selection) {
    List<List<Object>> selected = new ArrayList<>();
    if (selection instanceof KeySelection.Points points) {
      assertThat(points.keys()).isEqualTo(List.copyOf(new TreeSet<>(points.keys())));
      points.keys().stream().map(rows::get).filter(Objects::nonNull).forEach(selected::add);
      return selected;
    }
    KeySelection.Ranges ranges = (KeySelection.Ranges) selection;
    Key previousEnd = Key.MIN;
    for (KeyRange range : ranges.ranges()) {
      assertThat(range.start()).isGreaterThanOrEqualTo(previousEnd);
      previousEnd = range.end();
      Key key = rows.ceilingKey(range.start());
      while (key != null && key.compareTo(range.end()) < 0) {
        KeyRange next = ranges.skips() == null ? range : ranges.skips().next(key);
        if (next == null) {
          return selected;
        }
        assertThat(next.end()).isGreaterThan(key);
        Key end = Key.min(next.end(), range.end());
        selected.addAll(rows.subMap(Key.min(Key.max(key, next.start()), end), end)
            .values());
        key = rows.ceilingKey(end);
      }
    }
    return selected;
  }

  @Override
  public TableScan scan(ScanRequest request, KeySelection keys, long rowGoal, BlockFilter blocks) {
    assertThat(request.columns()).doesNotHaveDuplicates();
    List<List<Object>> selected = select(keys);
    lastSelection = keys;
    lastRowGoal = rowGoal;
    rowsSelected = selected.size();
    if (request.direction() == Plan.Direction.REVERSE) {
      Collections.reverse(selected);
    }
    return new TableScan() {
      @Override
      public int pieceCount() {
        return (selected.size() + pieceRows - 1) / pieceRows;
      }

      @Override
      public PieceReader newReader() {
        return new Reader(request.columns(), selected, blocks);
      }
    };
  }

  private final class Reader implements PieceReader {
    private final List<Column> columns;
    private final List<List<Object>> selected;
    private final BlockFilter blocks;
    private final List<Runnable> spoilers = new ArrayList<>();
    private int next;
    private int end;

    Reader(List<Column> columns, List<List<Object>> selected, BlockFilter blocks) {
      this.columns = columns;
      this.selected = selected;
      this.blocks = blocks;
    }

    @Override
    public void open(int piece) {
      next = piece * pieceRows;
      end = Math.min(selected.size(), next + pieceRows);
    }

    @Override
    public Batch next() {
      threads.add(Thread.currentThread());
      // Whoever kept the last batch without copying it now holds junk.
      spoilers.forEach(Runnable::run);
      spoilers.clear();
      while (next < end) {
        List<List<Object>> block = selected.subList(next, Math.min(end, next + batchRows));
        next += block.size();
        if (blocks == null || blocks.mayMatch(statistics(block))) {
          batchesRead.incrementAndGet();
          return batch(block, new Random(Bytes.mix(next + 31L * selected.size())));
        }
      }
      return null;
    }

    private Object cell(List<Object> row, int column) {
      return row.get(schema.columns().indexOf(columns.get(column)));
    }

    private BlockFilter.Statistics statistics(List<List<Object>> block) {
      IntFunction<LongStream> bounds = column -> block.stream()
          .map(row -> cell(row, column))
          .filter(Objects::nonNull)
          .mapToLong(value -> {
            DataType type = columns.get(column).type();
            if (type.storedAsLong()) {
              return StoredForm.toLong(type, value);
            }
            byte[] bytes = StoredForm.toBytes(type, value);
            return Bytes.prefix(bytes, 0, bytes.length);
          });
      return new BlockFilter.Statistics() {
        @Override
        public long min(int column) {
          return bounds.apply(column).min().orElse(Long.MAX_VALUE);
        }

        @Override
        public long max(int column) {
          return bounds.apply(column).max().orElse(Long.MIN_VALUE);
        }

        @Override
        public boolean hasNulls(int column) {
          return bounds.apply(column).count() < block.size();
        }
      };
    }

    private Batch batch(List<List<Object>> block, Random random) {
      boolean scattered = random.nextBoolean();
      int spare = scattered ? random.nextInt(random.nextInt(8) == 0 ? 200 : 4) : 0;
      int size = Math.min(Batch.MAX_ROWS, block.size() + spare);
      List<Integer> positions = new ArrayList<>(IntStream.range(0, size).boxed().toList());
      if (scattered) {
        Collections.shuffle(positions, random);
      }
      List<List<Object>> byPosition =
          new ArrayList<>(Collections.nCopies(size, rows.firstEntry().getValue()));
      for (int row = 0; row < block.size(); row++) {
        byPosition.set(positions.get(row), block.get(row));
      }
      int coded = random.nextInt();
      Batch batch = Batch.lazy(columns.size(), size, column -> {
        columnsLoaded.incrementAndGet();
        List<Object> values = byPosition.stream().map(row -> cell(row, column)).toList();
        return vector(columns.get(column).type(), values, (coded >> column & 1) != 0);
      });
      int[] selection = positions.stream().mapToInt(Integer::intValue).toArray();
      spoilers.add(() -> Arrays.fill(selection, -1));
      return batch.select(scattered ? selection : null, block.size());
    }

    private Vector vector(DataType type, List<Object> values, boolean coded) {
      boolean[] nulls = values.contains(null) ? new boolean[values.size()] : null;
      for (int i = 0; nulls != null && i < nulls.length; i++) {
        nulls[i] = values.get(i) == null;
      }
      if (type.storedAsLong()) {
        long[] longs = values.stream()
            .mapToLong(value -> value == null ? Long.MIN_VALUE : StoredForm.toLong(type, value))
            .toArray();
        spoilers.add(() -> Arrays.fill(longs, 77));
        if (!coded) {
          return new LongVector(longs, nulls);
        }
        PackedLongs packed = PackedLongs.of(longs, longs.length);
        Arrays.fill(longs, 77);
        return new LongVector(packed, 0, longs.length, longs, nulls);
      }
      byte[] junk = {(byte) 0xFF, 'a'};
      BytesVectorBuilder entries = new BytesVectorBuilder(4);
      entries.append(junk, 0, junk.length);
      int hidden = entries.size();
      Map<Key, Integer> known = new HashMap<>();
      int[] codes = new int[values.size()];
      if (coded) {
        entries.append(junk, 0, 1);
      }
      for (int i = 0; i < codes.length; i++) {
        byte[] bytes = values.get(i) == null ? junk : StoredForm.toBytes(type, values.get(i));
        Integer entry = coded ? known.putIfAbsent(Key.wrap(bytes), entries.size() - hidden) : null;
        codes[i] = entry == null ? entries.size() - hidden : entry;
        if (entry == null) {
          entries.append(bytes, 0, bytes.length);
        }
      }
      BytesVector built = entries.vector();
      spoilers.add(() -> Arrays.fill(built.data(), (byte) 77));
      int[] offsets = Arrays.copyOfRange(built.offsets(), hidden, entries.size() + 1);
      return new BytesVector(
          built.data(), offsets, entries.size() - hidden, coded ? codes : null, nulls);
    }
  }
}
