package io.bennu.rpc.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.bennu.api.Change;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.RecordCodec;
import io.bennu.api.io.Shapes;
import io.bennu.api.io.ValueCodec;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.Values;
import io.bennu.rpc.proto.SessionProto;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Store API's values, to and from the fields of messages. */
public final class Messages {
  public static final RecordCodec<Plan> PLAN =
      RecordCodec.foreign(Plan.class).withRecurring(TableSchema.class);
  public static final RecordCodec<Change> CHANGE =
      RecordCodec.foreign(Change.class).withRecurring(TableSchema.class);
  public static final RecordCodec<Ddl> DDL = RecordCodec.foreign(Ddl.class);
  public static final RecordCodec<TableName> NAME = RecordCodec.foreign(TableName.class);
  public static final RecordCodec<NameSearch> SEARCH = RecordCodec.foreign(NameSearch.class);
  public static final RecordCodec<TableSchema> SCHEMA = RecordCodec.of(TableSchema.class);
  public static final RecordCodec<CatalogObject> OBJECT = RecordCodec.of(CatalogObject.class);
  public static final RecordCodec<Index> INDEX = RecordCodec.of(Index.class);
  public static final RecordCodec<TableStatistics> STATISTICS =
      RecordCodec.of(TableStatistics.class);
  public static final RecordCodec<AdminRequest> ADMIN_REQUEST =
      RecordCodec.foreign(AdminRequest.class);
  public static final RecordCodec<AdminReply> ADMIN_REPLY = RecordCodec.of(AdminReply.class);

  private static final RecordCodec<Column> COLUMN = RecordCodec.foreign(Column.class);

  private Messages() {}

  public static ByteString encodeColumns(List<Column> columns) {
    if (columns.isEmpty()) {
      return ByteString.EMPTY;
    }
    ByteWriter out = new ByteWriter(256);
    COLUMN.writeList(columns, out);
    return UnsafeByteOperations.unsafeWrap(out.array(), 0, out.size());
  }

  public static List<Column> decodeColumns(ByteString bytes) {
    return bytes.isEmpty() ? List.of() : COLUMN.readList(new ByteReader(bytes.toByteArray()));
  }

  public static <T> ByteString encode(RecordCodec<T> codec, T value) {
    return UnsafeByteOperations.unsafeWrap(codec.toBytes(value));
  }

  public static <T> T decode(RecordCodec<T> codec, ByteString bytes) {
    return codec.fromBytes(bytes.toByteArray());
  }

  public static ByteString encodeValues(@Nullable Object[] values) {
    ByteWriter out = new ByteWriter(16 * values.length);
    for (Object value : values) {
      ValueCodec.write(value, out);
    }
    return UnsafeByteOperations.unsafeWrap(out.array(), 0, out.size());
  }

  public static @Nullable Object[] decodeValues(ByteString bytes) {
    List<@Nullable Object> values = new ArrayList<>();
    for (ByteReader in = new ByteReader(bytes.toByteArray()); in.hasMore(); ) {
      values.add(ValueCodec.read(in));
    }
    return values.toArray();
  }

  public static SessionProto.Error encodeError(BennuException failure) {
    return SessionProto.Error.newBuilder()
        .setKind(failure.error().name())
        .setMessage(failure.getMessage())
        .build();
  }

  /** A kind that only a newer server knows becomes INTERNAL, and keeps its message. */
  public static BennuException decodeError(SessionProto.Error message) {
    try {
      return SqlError.valueOf(message.getKind()).with(message.getMessage());
    } catch (IllegalArgumentException e) {
      return SqlError.INTERNAL.with(message.getKind() + ": " + message.getMessage(), e);
    }
  }

  /** The constant that a client named. A newer client may name one that this server lacks. */
  public static <E extends Enum<E>> E named(Class<E> type, String name) {
    try {
      return Enum.valueOf(type, name);
    } catch (IllegalArgumentException e) {
      throw Shapes.unknown(type.getSimpleName() + " " + Values.toSql(name));
    }
  }
}
