package io.bennu.api.catalog;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.List;

/** Schemas as bytes, for the disk and the wire: every field in the order of its record. */
public final class SchemaCodec {
  private SchemaCodec() {}

  public static void write(TableSchema schema, ByteWriter out) {
    out.putLong(schema.id());
    out.putCount(schema.version());
    out.putLong(schema.timestamp());
    out.putString(schema.name().schema());
    out.putString(schema.name().name());
    out.putCount(schema.columns().size());
    schema.columns().forEach(column -> writeColumn(column, out));
    out.putCount(schema.key().size());
    for (KeyPart part : schema.key()) {
      out.putCount(schema.columns().indexOf(part.column()));
      out.putBoolean(part.descending());
    }
    out.putCount(schema.families().size());
    schema.families().forEach(out::putString);
    writeOptions(schema.options(), out);
    out.putCount(schema.nextColumnId());
  }

  public static TableSchema read(ByteReader in) {
    long id = in.getLong();
    int version = in.getCount();
    long timestamp = in.getLong();
    TableName name = new TableName(in.getString(), in.getString());
    List<Column> columns = in.getList(SchemaCodec::readColumn);
    List<KeyPart> key =
        in.getList(part -> new KeyPart(columns.get(part.getCount()), part.getBoolean()));
    List<String> families = in.getList(ByteReader::getString);
    return new TableSchema(
        id, version, timestamp, name, columns, key, families, readOptions(in), in.getCount());
  }

  public static void writeOptions(TableOptions options, ByteWriter out) {
    out.putCount(options.saltBuckets());
    out.putString(options.defaultFamily());
    out.putBoolean(options.forceLog());
    out.putLong(options.retention().historyMillis());
    out.putCount(options.retention().versions());
    out.putBoolean(options.retention().keepDeleted());
  }

  public static TableOptions readOptions(ByteReader in) {
    return new TableOptions(
        in.getCount(),
        in.getString(),
        in.getBoolean(),
        new Retention(in.getLong(), in.getCount(), in.getBoolean()));
  }

  private static void writeColumn(Column column, ByteWriter out) {
    DataType type = column.type();
    out.putCount(column.id());
    out.putString(column.family());
    out.putString(column.name());
    out.putString(type.kind().name());
    out.putCount(type.precision());
    out.putCount(type.scale());
    out.putBoolean(column.nullable());
    VectorBuilder defaultValue = VectorBuilder.of(type, 1);
    defaultValue.appendValue(type, column.defaultValue());
    BatchCodec.write(new Batch(new Vector[] {defaultValue.vector()}, 1), out);
  }

  private static Column readColumn(ByteReader in) {
    int id = in.getCount();
    String family = in.getString();
    String name = in.getString();
    DataType type = new DataType(TypeKind.valueOf(in.getString()), in.getCount(), in.getCount());
    return new Column(
        id,
        family,
        name,
        type,
        in.getBoolean(),
        BatchCodec.read(in, 1).column(0).box(type, 0));
  }
}
