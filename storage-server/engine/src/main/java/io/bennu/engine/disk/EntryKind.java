package io.bennu.engine.disk;

import java.nio.ByteBuffer;

/** The kinds of entry in the {@link KeyValueStore}. A key is the kind's letter and then numbers. */
public enum EntryKind {
  /** By table id and version. */
  SCHEMA('s'),
  /** By table id, if the table was dropped. */
  DROP('d'),
  /** By a hash of a name: when it belonged to tables that have no entries any more. */
  FORMER_NAME('x'),
  /**
   * By table id: the table is not finished, and is dropped when the database opens. In a cluster it
   * names the process that fills it.
   */
  DRAFT('u'),
  /** Only in a cluster, by a process and a number of its own: some tables are busy. */
  BUSY('w'),
  /** Only in a cluster, by a transaction's id: the tables that it dates before it is decided. */
  EARLY('e'),
  /** By the id of a schema, sequence, view, function or index. */
  OBJECT('o'),
  /** By the id of a user or a role; 0 for PUBLIC. */
  PRINCIPAL('a'),
  /** By the id of a user or a role, and that of what its grants are on. */
  HOLDING('r'),
  /** By its id: the hidden columns that views have used in some rows. */
  CLAIM('c'),
  /** By the id of a sequence or an identity column, once a value has been drawn. */
  COUNTER('n'),
  /** One entry: the last id and commit number of DDL. */
  PROGRESS('l'),
  /** By table id and last position: one blob of the table's journal. */
  JOURNAL('j'),
  /** By table id: what the table's journal has given up. */
  LOSSES('f'),
  /** By blob id: the blob is not in any manifest, and is deleted when the database opens. */
  GARBAGE('g'),
  /** One entry: the last opening of the database that made a blob. */
  BLOB_EPOCH('b'),
  /** One entry: what tells this database and its copies from all others. */
  ORIGIN('i'),
  /** By blob id. */
  PART('p'),
  /** By table id and tablet id. In a cluster, by table id and a number: one of its horizons. */
  TABLET('t');

  private final byte letter;

  EntryKind(char letter) {
    this.letter = (byte) letter;
  }

  public byte prefix() {
    return letter;
  }

  public byte[] key(long... numbers) {
    ByteBuffer key = ByteBuffer.allocate(1 + Long.BYTES * numbers.length).put(letter);
    for (long number : numbers) {
      key.putLong(number);
    }
    return key.array();
  }

  public static long number(byte[] key, int index) {
    return ByteBuffer.wrap(key).getLong(1 + Long.BYTES * index);
  }
}
