package io.bennu.api.mapping;

import io.bennu.api.catalog.TableSchema;

/** It lies here to reach the decoder of mapped keys. */
public final class MappedKeyReader {
  private MappedKeyReader() {}

  public static Object[] decode(TableSchema mapped, byte[] rowKey) {
    return new MappedKeys(mapped).decode(rowKey);
  }
}
