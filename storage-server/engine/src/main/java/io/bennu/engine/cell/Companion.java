package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.ddl.CompanionLayout;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table of one family's undeclared cells, as {@link CompanionLayout} lays it out. */
record Companion(Table table) {
  /** Null if the family has never had such a cell. */
  static @Nullable Companion of(Table owner, String family) {
    Table table = owner.companion(family);
    return table == null ? null : new Companion(table);
  }

  static List<Companion> allOf(Table owner) {
    return owner.companions().values().stream().map(Companion::new).toList();
  }

  /** How many parts the owner's key has. They come first, and the qualifier follows them. */
  int rowParts() {
    return table.rowKeys().codec().partCount() - 1;
  }

  boolean isRaw() {
    return table.definition().current().options().raw();
  }

  /** The key's, then the value, then its type unless the table is raw. */
  List<Column> columns() {
    List<Column> all = table.definition().current().columns();
    return isRaw() ? all.subList(0, all.size() - 1) : all;
  }

  /** The column in which {@link RawCell} notes an earlier commit. Null unless it is a raw one's. */
  static @Nullable Column firstCommitted(Definition table) {
    List<Column> all = table.current().columns();
    return table.owner() != null && table.current().options().raw()
        ? all.get(all.size() - 1)
        : null;
  }

  Column value() {
    return columns().get(rowParts() + 1);
  }

  Column type() {
    return columns().get(rowParts() + 2);
  }

  /** Where the row's key ends in the key of a cell. */
  int rowEnd(byte[] key, int from) {
    KeyCodec codec = table.rowKeys().codec();
    int end = from;
    for (int part = 0; part < codec.partCount() - 1; part++) {
      end = codec.partEnd(part, key, end);
    }
    return end;
  }

  /** The key of the row that a cell of a write is in. */
  Key row(KeyedWrite write, int cell) {
    BytesVector keys = write.keys();
    return Key.copyOf(keys.data(), keys.start(cell), rowEnd(keys.data(), keys.start(cell)));
  }

  byte[] qualifier(KeyedWrite write, int cell) {
    return (byte[]) requireNonNull(write.rows().column(rowParts()).box(DataType.VARBINARY, cell));
  }

  /** Appends a version's value and type. */
  void append(Version version, BytesVectorBuilder values, LongVectorBuilder types) {
    version.appendValue(value(), values);
    if (isRaw()) {
      types.append(StoredCells.UNTYPED);
    } else {
      version.appendValue(type(), types);
    }
  }

  /** The row of any table with this stored key, seen or not. Needs the commit lock. */
  static @Nullable Rows probe(Table table, Key stored) {
    return table.tablets().probe(stored);
  }
}
