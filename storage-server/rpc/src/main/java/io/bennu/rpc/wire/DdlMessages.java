package io.bennu.rpc.wire;

import static io.bennu.rpc.wire.ValueMessages.map;

import com.google.protobuf.ByteString;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.SchemaCodec;
import io.bennu.api.catalog.TableName;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.rpc.proto.DdlProto;

/** DDL to and from its messages. */
public final class DdlMessages {
  private DdlMessages() {}

  public static DdlProto.TableName encodeName(TableName name) {
    return DdlProto.TableName.newBuilder()
        .setSchema(name.schema())
        .setName(name.name())
        .build();
  }

  public static TableName decodeName(DdlProto.TableName message) {
    return new TableName(message.getSchema(), message.getName());
  }

  public static DdlProto.Ddl encode(Ddl ddl) {
    return ddl.accept(new Encoder()).setTable(encodeName(ddl.table())).build();
  }

  public static Ddl decode(DdlProto.Ddl message) {
    TableName table = decodeName(message.getTable());
    return switch (message.getKindCase()) {
      case CREATE_TABLE -> decodeCreate(table, message.getCreateTable());
      case ADD_COLUMNS ->
        new Ddl.AddColumns(
            table,
            message.getAddColumns().getIfNotExists(),
            map(message.getAddColumns().getColumnsList(), DdlMessages::decodeColumn));
      case DROP_COLUMNS ->
        new Ddl.DropColumns(
            table,
            message.getDropColumns().getIfExists(),
            map(message.getDropColumns().getColumnsList(), DdlMessages::decodeColumnName));
      case DROP_TABLE -> new Ddl.DropTable(table, message.getDropTable().getIfExists());
      case COMPACT -> new Ddl.Compact(table);
      case UPDATE_STATISTICS -> new Ddl.UpdateStatistics(table);
      case KIND_NOT_SET -> throw ValueMessages.unknown("DDL statement");
    };
  }

  private static Ddl decodeCreate(TableName table, DdlProto.CreateTable message) {
    return new Ddl.CreateTable(
        table,
        message.getIfNotExists(),
        map(message.getColumnsList(), DdlMessages::decodeColumn),
        map(
            message.getKeyList(),
            key -> new Ddl.KeyDefinition(key.getColumn(), key.getDescending())),
        SchemaCodec.readOptions(new ByteReader(message.getOptions().toByteArray())),
        map(
            message.getSplitPointsList(),
            point -> map(point.getValuesList(), ValueMessages::decodeValue)));
  }

  private static Ddl.ColumnDefinition decodeColumn(DdlProto.ColumnDefinition message) {
    return new Ddl.ColumnDefinition(
        decodeColumnName(message.getName()),
        ValueMessages.decodeType(message.getType()),
        message.getNotNull(),
        ValueMessages.decodeValue(message.getDefaultValue()));
  }

  private static Ddl.ColumnName decodeColumnName(DdlProto.ColumnName message) {
    return new Ddl.ColumnName(message.getFamily(), message.getName());
  }

  private static final class Encoder implements Ddl.Visitor<DdlProto.Ddl.Builder> {
    private final DdlProto.Ddl.Builder message = DdlProto.Ddl.newBuilder();

    @Override
    public DdlProto.Ddl.Builder createTable(Ddl.CreateTable ddl) {
      ByteWriter options = new ByteWriter(32);
      SchemaCodec.writeOptions(ddl.options(), options);
      return message.setCreateTable(DdlProto.CreateTable.newBuilder()
          .setIfNotExists(ddl.ifNotExists())
          .addAllColumns(map(ddl.columns(), Encoder::column))
          .addAllKey(map(
              ddl.key(),
              key -> DdlProto.KeyDefinition.newBuilder()
                  .setColumn(key.column())
                  .setDescending(key.descending())
                  .build()))
          .setOptions(ByteString.copyFrom(options.toArray()))
          .addAllSplitPoints(map(
              ddl.splitPoints(),
              point -> DdlProto.SplitPoint.newBuilder()
                  .addAllValues(map(point, ValueMessages::encodeValue))
                  .build())));
    }

    @Override
    public DdlProto.Ddl.Builder addColumns(Ddl.AddColumns ddl) {
      return message.setAddColumns(DdlProto.AddColumns.newBuilder()
          .setIfNotExists(ddl.ifNotExists())
          .addAllColumns(map(ddl.columns(), Encoder::column)));
    }

    @Override
    public DdlProto.Ddl.Builder dropColumns(Ddl.DropColumns ddl) {
      return message.setDropColumns(DdlProto.DropColumns.newBuilder()
          .setIfExists(ddl.ifExists())
          .addAllColumns(map(ddl.columns(), Encoder::columnName)));
    }

    @Override
    public DdlProto.Ddl.Builder dropTable(Ddl.DropTable ddl) {
      return message.setDropTable(DdlProto.DropTable.newBuilder().setIfExists(ddl.ifExists()));
    }

    @Override
    public DdlProto.Ddl.Builder compact(Ddl.Compact ddl) {
      return message.setCompact(DdlProto.Compact.getDefaultInstance());
    }

    @Override
    public DdlProto.Ddl.Builder updateStatistics(Ddl.UpdateStatistics ddl) {
      return message.setUpdateStatistics(DdlProto.UpdateStatistics.getDefaultInstance());
    }

    private static DdlProto.ColumnDefinition column(Ddl.ColumnDefinition column) {
      return DdlProto.ColumnDefinition.newBuilder()
          .setName(columnName(column.name()))
          .setType(ValueMessages.encodeType(column.type()))
          .setNotNull(column.notNull())
          .setDefaultValue(ValueMessages.encodeValue(column.defaultValue()))
          .build();
    }

    private static DdlProto.ColumnName columnName(Ddl.ColumnName name) {
      return DdlProto.ColumnName.newBuilder()
          .setFamily(name.family())
          .setName(name.name())
          .build();
    }
  }
}
