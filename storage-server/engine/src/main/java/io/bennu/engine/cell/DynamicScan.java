package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.error.BennuException;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.scan.VersionListing;
import io.bennu.exec.narrow.Sieve;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A scan of a table's rows, with some columns looked up in its companions as they are asked for.
 */
final class DynamicScan implements TableScan {
  private final Reading reading;
  private final Table table;
  private final TableSchema schema;
  private final List<Column> columns;
  private final TableScan rows;

  /** The key's columns, then the others that the table itself holds. */
  private final List<Column> own = new ArrayList<>();

  /** For each column its index among those, or -1. */
  private final int[] sources;

  /**
   * For a dynamic column that a column of a later schema has taken over, the index of that one's
   * write time; otherwise -1. Where it has none, the cell had expired and is in the companion yet.
   */
  private final int[] takenTimes;

  DynamicScan(
      Reading reading,
      Table table,
      TableSchema schema,
      List<Column> columns,
      @Nullable BlockFilter blocks,
      BiFunction<List<Column>, @Nullable BlockFilter, TableScan> scanOwn) {
    this.reading = reading;
    this.table = table;
    this.schema = schema;
    this.columns = columns;
    schema.key().forEach(part -> own.add(part.column()));
    this.sources = columns.stream().map(this::stored).mapToInt(this::place).toArray();
    this.takenTimes =
        columns.stream().map(this::takenTime).mapToInt(this::place).toArray();
    this.rows = scanOwn.apply(own, blocks == null ? null : ofOwn(blocks));
  }

  private @Nullable BlockFilter ofOwn(BlockFilter blocks) {
    int[] unconverted = new int[sources.length];
    Arrays.setAll(unconverted, index -> isDynamic(columns.get(index)) ? -1 : sources[index]);
    return new Sieve(blocks, List.of()).through(unconverted).blocks();
  }

  static boolean isDynamic(Column column) {
    return VersionListing.isOfDynamicCell(column);
  }

  private static int idOf(Column column) {
    return PseudoColumns.isWriteTime(column) ? PseudoColumns.writtenId(column) : column.id();
  }

  /** The table's own column that holds the values, or null if a companion does. */
  private @Nullable Column stored(Column column) {
    Column declared = column;
    if (isDynamic(column)) {
      declared = schema.findColumn(column.family(), column.name()).orElse(null);
      if (declared == null) {
        return null;
      }
      declared = PseudoColumns.isWriteTime(column) ? PseudoColumns.writeTime(declared) : declared;
    }
    return isDeclaredLater(declared) ? null : declared;
  }

  private @Nullable Column takenTime(Column column) {
    if (!isDynamic(column) || stored(column) == null) {
      return null;
    }
    Column declared = schema.findColumn(column.family(), column.name()).orElseThrow();
    return declared.id() < table.definition().asOf(reading.before()).nextColumnId()
        ? null
        : PseudoColumns.writeTime(declared);
  }

  /** The cells that a column took over are still dynamic for a snapshot from before that. */
  private boolean isDeclaredLater(Column column) {
    List<Definition.Version> versions = table.definition().versions();
    int known = versions.size() - 1;
    while (known > 0 && versions.get(known).commit() > reading.commit()) {
      known--;
    }
    return !column.hidden() && idOf(column) >= versions.get(known).schema().nextColumnId();
  }

  private int place(@Nullable Column column) {
    if (column == null) {
      return -1;
    }
    int index = own.stream().map(Column::id).toList().indexOf(column.id());
    if (index < 0) {
      own.add(column);
    }
    return index < 0 ? own.size() - 1 : index;
  }

  @Override
  public int pieceCount() {
    return rows.pieceCount();
  }

  @Override
  public long rowEstimate() {
    return rows.rowEstimate();
  }

  @Override
  public PieceReader newReader() {
    return new Reader();
  }

  private final class Reader implements PieceReader {
    private final PieceReader input = rows.newReader();
    private final @Nullable DynamicColumn[] lookups = new DynamicColumn[columns.size()];
    private final BytesVectorBuilder keys = new BytesVectorBuilder(4);
    private final Map<Integer, Map<Integer, BennuException>> failures = new HashMap<>();
    private @Nullable Batch latest;
    private boolean ascending;

    @Override
    public void open(int piece) {
      input.open(piece);
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = input.next();
      return batch == null ? null : widen(batch);
    }

    @Override
    public Batch compact(Batch some) {
      return widen(input.compact(requireNonNull(latest).select(some.selection(), some.rowCount())));
    }

    /** The selection is copied, as the caller may reuse its array before it asks for a column. */
    private Batch widen(Batch given) {
      int[] selection = given.selection();
      Batch batch = selection == null
          ? given
          : given.select(Arrays.copyOf(selection, given.rowCount()), given.rowCount());
      latest = batch;
      keys.truncate(0);
      failures.clear();
      return Batch.lazy(columns.size(), batch.size(), index -> column(index, batch))
          .select(selection, batch.rowCount())
          .guardedBy(this::requireConverted);
    }

    /** A value of another type is no error in a row that a filter has already discarded. */
    private void requireConverted(Batch some, int column) {
      Map<Integer, BennuException> byPosition = failures.isEmpty() ? null : failures.get(column);
      for (int row = 0; byPosition != null && row < some.rowCount(); row++) {
        BennuException failure = byPosition.get(some.position(row));
        if (failure != null) {
          throw failure;
        }
      }
    }

    private Vector column(int index, Batch batch) {
      if (takenTimes[index] < 0) {
        return sources[index] < 0 ? lookUp(index, batch) : declared(index, batch);
      }
      Vector times = batch.column(takenTimes[index]);
      Vector taken = declared(index, batch);
      Vector left = lookUp(index, batch);
      VectorBuilder either = VectorBuilder.of(columns.get(index).type(), batch.rowCount());
      for (int row = 0; row < batch.rowCount(); row++) {
        int position = batch.position(row);
        either.append(times.isNull(position) ? left : taken, position);
      }
      return byPosition(either, columns.get(index), batch);
    }

    private Vector declared(int index, Batch batch) {
      Column column = columns.get(index);
      Vector stored = batch.column(sources[index]);
      DataType type = own.get(sources[index]).type();
      return type.equals(column.type())
          ? stored
          : byPosition(
              StoredCells.convert(table.name(), stored, type, batch, column), column, batch);
    }

    private Vector lookUp(int index, Batch batch) {
      Column column = columns.get(index);
      DynamicColumn lookup = lookups[index];
      if (lookup == null) {
        lookup = new DynamicColumn(reading, table, column);
        lookups[index] = lookup;
      }
      if (keys.size() == 0) {
        encodeKeys(batch);
      }
      VectorBuilder values = lookup.read(keys.vector(), batch.rowCount(), ascending);
      lookup
          .failures()
          .forEach((row, failure) -> failures
              .computeIfAbsent(index, any -> new HashMap<>())
              .put(batch.position(row), failure));
      return byPosition(values, column, batch);
    }

    private void encodeKeys(Batch batch) {
      KeyCodec codec = table.rowKeys().codec();
      for (int row = 0; row < batch.rowCount(); row++) {
        codec.encode(batch, batch.position(row), keys.nextValue());
        keys.endValue();
      }
      BytesVector encoded = keys.vector();
      ascending = true;
      for (int row = 1; ascending && row < batch.rowCount(); row++) {
        ascending = KeySearch.compare(encoded, row - 1, encoded, row) < 0;
      }
    }
  }

  /** Moves a value for each row to the row's position. */
  private static Vector byPosition(VectorBuilder values, Column column, Batch batch) {
    if (batch.selection() == null && batch.rowCount() == batch.size()) {
      return values.vector();
    }
    int[] rowAt = new int[batch.size()];
    Arrays.fill(rowAt, batch.rowCount());
    values.appendNull();
    for (int row = 0; row < batch.rowCount(); row++) {
      rowAt[batch.position(row)] = row;
    }
    VectorBuilder placed = VectorBuilder.of(column.type(), batch.size());
    placed.append(values.vector(), rowAt, batch.size());
    return placed.vector();
  }
}
