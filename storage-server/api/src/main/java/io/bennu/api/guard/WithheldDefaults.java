package io.bennu.api.guard;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.WriteRules;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the identities and computed defaults of a table's new rows, for a writer who may not
 * set those columns. Any other writer's driver does that itself.
 */
final class WithheldDefaults {
  /** The columns that a new row needs a value made for. */
  final List<Column> generated;

  private final Sight sight;
  private final TableSchema table;
  private final Map<Integer, Supplier<@Nullable Object>> generators = new HashMap<>();
  private @Nullable KeyProbe stored;

  /** The table is today's, as the session's tenant sees it. */
  WithheldDefaults(TableSchema table, Sight sight) {
    this.table = table;
    this.sight = sight;
    this.generated = Lists.filter(table.columns(), WithheldDefaults::isGenerated);
  }

  static boolean isGenerated(Column column) {
    return column.generator() != null && !column.isKey() && !column.hidden();
  }

  /** In the order of its rows. Refuses a write that is not laid out as one must be. */
  List<Key> keys(Write write) {
    List<Column> key = Lists.map(table.key(), KeyPart::column);
    if (write.tableId() != table.id()) {
      throw SchemaRules.staleObject();
    }
    Batch rows = write.rows();
    Vector[] parts = IntStream.range(0, Math.min(key.size(), rows.width()))
        .mapToObj(rows::column)
        .toArray(Vector[]::new);
    WriteRules.check(
        table,
        Write.Kind.LOCK,
        key,
        new Batch(parts, rows.size()).select(rows.selection(), rows.rowCount()));
    return keys(rows);
  }

  private List<Key> keys(Batch rows) {
    KeyCodec codec = new KeyCodec(table);
    ByteWriter bytes = new ByteWriter(64);
    List<Key> keys = new ArrayList<>();
    for (int row = 0; row < rows.rowCount(); row++) {
      bytes.truncate(0);
      codec.encode(rows, rows.position(row), bytes);
      keys.add(Key.wrap(bytes.toArray()));
    }
    return keys;
  }

  /**
   * The writes that stand for an upsert: of the rows that exist, and of the new ones with values
   * for the missing columns. The latter conflicts if another writer adds one of them first.
   *
   * @param deleted what the commit has deleted before this write
   */
  List<Write> upsert(
      Write write, List<Column> missing, DeletedKeys deleted, Store store, Snapshot readAt) {
    List<Key> keys = keys(write);
    if (stored == null) {
      stored = new KeyProbe(store, table, scan -> scan);
    }
    Set<Key> existing = new HashSet<>();
    stored.find(write.rows(), readAt, found -> existing.addAll(keys(found)));
    existing.removeIf(key -> deleted.contains(table.id(), key));
    int[] old = IntStream.range(0, keys.size())
        .filter(row -> existing.contains(keys.get(row)))
        .toArray();
    int[] added = IntStream.range(0, keys.size())
        .filter(row -> !existing.contains(keys.get(row)))
        .toArray();
    if (added.length == 0) {
      return List.of(write);
    }
    Write filled = filled(part(write, added, readAt), missing);
    return old.length == 0 ? List.of(filled) : List.of(part(write, old, write.readAt()), filled);
  }

  private static Write part(Write write, int[] positions, @Nullable Snapshot readAt) {
    BatchBuilder rows = BatchBuilder.like(write.rows(), positions.length);
    rows.append(write.rows().select(positions, positions.length));
    return new Write(
        write.tableId(),
        write.tableVersion(),
        write.kind(),
        write.columnIds(),
        rows.batch(),
        readAt,
        write.via(),
        write.dynamic());
  }

  /** With values for the missing columns in every row. */
  Write filled(Write write, List<Column> missing) {
    Batch rows = write.rows();
    List<Vector> vectors = new ArrayList<>();
    for (int i = 0; i < rows.width(); i++) {
      vectors.add(rows.column(i));
    }
    for (Column column : missing) {
      Supplier<@Nullable Object> next =
          generators.computeIfAbsent(column.id(), id -> generator(column));
      VectorBuilder values = VectorBuilder.of(column.type(), rows.size());
      for (int row = 0; row < rows.size(); row++) {
        values.appendValue(column.type(), column.assign(table.name(), next.get()));
      }
      vectors.add(values.vector());
    }
    return write.with(
        Lists.concat(write.columnIds(), Lists.map(missing, Column::id)),
        new Batch(vectors.toArray(Vector[]::new), rows.size()),
        write.dynamic());
  }

  /** It has only the user's rights, as whoever may alter the table chose its text. */
  private Supplier<@Nullable Object> generator(Column column) {
    if (column.generator() instanceof Generator.Identity identity) {
      return () -> sight.session.nextValues(identity.sequenceId(), 1);
    }
    String sql = ((Generator.Expression) requireNonNull(column.generator())).sql();
    return FoundCompiler.require("fill in the defaults of columns that the user may not set")
        .scalar(sight.session, sql, sight.clock);
  }
}
