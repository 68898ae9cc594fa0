package io.bennu.api.mapping;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableReader;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves a scan of a shown schema by one of the raw table's row key and cells. */
public final class MappedScan implements TableScan {
  private final TableSchema table;
  private final MappedKeys keys;
  private final KeyCodec codec;
  private final TableScan raw;

  /** For each column, its place in the raw batches; or for a key part, -1 less its number. */
  private final int[] sources;

  /** The place of {@link Cells#TEXT} among the columns, or -1. */
  private final int textColumn;

  private final @Nullable MappedText texts;

  /** The ranges that were asked for, if the raw ones may hold more. */
  private final @Nullable List<KeyRange> wanted;

  /** As {@link TableReader#scan}, for a table that {@link MappedTables#isShown}. */
  public MappedScan(
      TableReader reader,
      ScanRequest request,
      KeySelection selection,
      long rowGoal,
      @Nullable BlockFilter blocks) {
    table = request.table();
    keys = new MappedKeys(table);
    codec = new KeyCodec(table);
    TableSchema rawTable = MappedTables.raw(table);
    List<Column> read =
        new ArrayList<>(rawTable.key().stream().map(KeyPart::column).toList());
    sources = new int[request.columns().size()];
    for (int i = 0; i < sources.length; i++) {
      Column column = request.columns().get(i);
      int part = table.keyIndex(column);
      sources[i] = part >= 0 ? -1 - part : read.size();
      if (part < 0) {
        read.add(Cells.isCells(table) ? column : rawColumn(i, column));
      }
    }
    textColumn = request.columns().indexOf(Cells.TEXT);
    if (textColumn >= 0 && !read.contains(Cells.VALUE)) {
      read.add(Cells.VALUE);
    }
    texts = textColumn < 0 ? null : new MappedText(requireNonNull(table.mapping()), read);
    wanted = selection instanceof KeySelection.Ranges ranges
            && !ranges.ranges().equals(List.of(KeyRange.ALL))
        ? ranges.ranges()
        : null;
    raw = reader.scan(
        new ScanRequest(rawTable, read, request.direction(), request.extent()),
        new MappedRanges(table, rawTable, keys).translate(selection),
        rowGoal,
        blocks == null ? null : blocks.through(sources));
  }

  private static Column rawColumn(int number, Column column) {
    if (PseudoColumns.isWriteTime(column)) {
      return PseudoColumns.writeTime(MappedTables.cell(number, column));
    }
    return PseudoColumns.isPseudo(column) ? column : MappedTables.cell(number, column);
  }

  @Override
  public int pieceCount() {
    return raw.pieceCount();
  }

  @Override
  public long rowEstimate() {
    return raw.rowEstimate();
  }

  @Override
  public PieceReader newReader() {
    return new Reader(raw.newReader());
  }

  private final class Reader implements PieceReader {
    private final PieceReader input;
    private final List<DataType> types = MappedTables.keyTypes(table);
    private final BatchBuilder parts = new BatchBuilder(types, 1);
    private final ByteWriter key = new ByteWriter(64);
    private @Nullable Batch decoded;

    Reader(PieceReader input) {
      this.input = input;
    }

    @Override
    public void open(int piece) {
      input.open(piece);
    }

    @Override
    public @Nullable Batch next() {
      for (Batch rows = input.next(); rows != null; rows = input.next()) {
        decoded = null;
        Batch shown = show(rows);
        if (shown.rowCount() > 0) {
          return shown;
        }
      }
      return null;
    }

    private Batch show(Batch rows) {
      Batch shown = Batch.lazy(sources.length, rows.size(), column -> vector(rows, column));
      if (rows.isGuarded()) {
        // Bytes that are not of their type are no error in a row that a filter has discarded.
        shown = shown.guardedBy((some, column) -> {
          if (sources[column] >= 0) {
            rows.select(some.selection(), some.rowCount()).column(sources[column]);
          }
        });
      }
      if (wanted == null) {
        return shown.select(rows.selection(), rows.rowCount());
      }
      int[] kept = new int[rows.rowCount()];
      int count = 0;
      for (int row = 0; row < kept.length; row++) {
        kept[count] = rows.position(row);
        key.truncate(0);
        codec.encode(keyParts(rows), kept[count], key);
        count += holdsKey(wanted) ? 1 : 0;
      }
      return shown.select(kept, count);
    }

    private Vector vector(Batch rows, int column) {
      if (texts != null && column == textColumn) {
        return texts.of(rows);
      }
      int source = sources[column];
      return source >= 0 ? rows.select(null, 0).column(source) : keyParts(rows).column(-1 - source);
    }

    /** A position that is no row holds NULLs, so that its key cannot fail the scan. */
    private Batch keyParts(Batch rows) {
      if (decoded != null) {
        return decoded;
      }
      boolean[] isRow = new boolean[rows.size()];
      for (int row = 0; row < rows.rowCount(); row++) {
        isRow[rows.position(row)] = true;
      }
      parts.truncate(0);
      @Nullable Object[] none = new Object[types.size()];
      for (int position = 0; position < isRow.length; position++) {
        @Nullable
        Object[] values = isRow[position]
            ? keys.decode((byte[]) requireNonNull(rows.column(0).box(DataType.VARBINARY, position)))
            : none;
        for (int part = 0; part < values.length; part++) {
          parts.column(part).appendValue(types.get(part), values[part]);
        }
        parts.endRow();
      }
      Batch own = parts.batch();
      // The key of a table's cells goes on after the row key.
      decoded = Batch.lazy(
          codec.partCount(),
          rows.size(),
          part -> part < own.width() ? own.column(part) : rows.column(1 + part - own.width()));
      return decoded;
    }

    private boolean holdsKey(List<KeyRange> ranges) {
      int low = 0;
      int high = ranges.size();
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (ranges.get(middle).start().compareTo(key.array(), 0, key.size()) <= 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low > 0 && ranges.get(low - 1).end().compareTo(key.array(), 0, key.size()) > 0;
    }
  }
}
