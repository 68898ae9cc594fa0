package io.bennu.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.Mapping;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.mapping.MappedKeyReader;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.ValueOrder;
import java.util.Arrays;
import java.util.List;

/**
 * An input is a type, a direction, two values in Phoenix's bytes and a raw table's row key. The
 * values must survive their stored form, and their keys must sort as they do and part where they
 * end. The row key must decode or be refused.
 */
final class KeysTarget implements FuzzTarget {
  @Override
  public List<byte[]> seeds() {
    return TypedValues.seeds(1);
  }

  @Override
  public boolean accepts(byte[] input) {
    TypedValues in = new TypedValues(input);
    DataType type = in.nextType();
    boolean descending = in.nextByte() % 2 == 1;
    Object left = in.nextValue(type);
    Object right = in.nextValue(type);
    TableSchema table = table(type, descending);
    int order = left == null || right == null
        ? Boolean.compare(left != null, right != null)
        : Integer.signum(ValueOrder.compare(left, type, right, type)) * (descending ? -1 : 1);
    assertThat(Integer.signum(Arrays.compareUnsigned(key(table, left), key(table, right))))
        .as("the keys of %s and %s as %s", left, right, type)
        .isEqualTo(order);
    if (left != null) {
      byte[] stored = type.storedAsLong() ? null : StoredForm.toBytes(type, left);
      Object back = stored == null
          ? StoredForm.box(type, StoredForm.toLong(type, left))
          : StoredForm.box(type, stored, 0, stored.length);
      assertThat(ValueOrder.compare(left, type, back, type))
          .as("%s as %s", left, type)
          .isZero();
    }
    try {
      var unused = MappedKeyReader.decode(table, in.nextBytes(in.nextByte() % 48));
    } catch (BennuException e) {
      assertThat(e.error().sqlState()).as("%s", e).startsWith("22");
    }
    return left != null && right != null;
  }

  /** Its key is two columns of the type. */
  private static TableSchema table(DataType type, boolean descending) {
    List<Column> columns =
        List.of(new Column(1, "", "A", type, true, null), new Column(2, "", "B", type, true, null));
    List<KeyPart> key =
        columns.stream().map(column -> new KeyPart(column, descending)).toList();
    SchemaBuilder table = new SchemaBuilder(1, new TableName("", "T"), TableOptions.DEFAULT, "");
    columns.forEach(column -> table.put(column).addKeyPart(column, descending));
    Column rowKey = new Column(0, "", "ROW", DataType.VARBINARY, false, null);
    return table.mapping(new Mapping(rowKey, columns, key, "", true, null)).build();
  }

  private static byte[] key(TableSchema table, Object value) {
    KeyCodec codec = new KeyCodec(table);
    ByteWriter out = new ByteWriter(32);
    codec.putValue(0, value, out);
    int firstEnd = out.size();
    codec.putValue(1, value, out);
    byte[] key = out.toArray();
    assertThat(codec.partEnd(0, key, 0)).isEqualTo(firstEnd);
    assertThat(codec.partEnd(1, key, firstEnd)).isEqualTo(key.length);
    return key;
  }
}
