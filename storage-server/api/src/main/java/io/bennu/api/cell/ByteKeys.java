package io.bennu.api.cell;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.api.type.DataType;

/** The {@link Key}s of qualifiers, and of a raw table's rows. They sort as their bytes do. */
public final class ByteKeys {
  private static final KeyCodec CODEC =
      new KeyCodec(new SchemaBuilder(0, new TableName("", ""), TableOptions.DEFAULT, "")
          .addKeyPart(new Column(0, "", "", DataType.VARBINARY, false, null), false)
          .build());

  private ByteKeys() {}

  /** As a bound it comes just before the bytes, and its {@link Key#afterPrefix} just after them. */
  public static Key of(byte[] bytes) {
    ByteWriter out = new ByteWriter(bytes.length + Long.BYTES);
    put(bytes, out);
    return Key.wrap(out.toArray());
  }

  public static void put(byte[] bytes, ByteWriter out) {
    CODEC.putBytes(0, bytes, 0, bytes.length, out);
  }

  /** The range of these bytes alone. */
  public static KeyRange only(byte[] bytes) {
    return KeyPrefixes.range(of(bytes));
  }

  /** The range of all bytes that start with these. */
  public static KeyRange startingWith(byte[] prefix) {
    ByteWriter out = new ByteWriter(prefix.length + Long.BYTES);
    CODEC.putPrefix(0, prefix, 0, prefix.length, out);
    return KeyPrefixes.range(Key.wrap(out.toArray()));
  }
}
