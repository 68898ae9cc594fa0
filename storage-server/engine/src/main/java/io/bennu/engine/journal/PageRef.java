package io.bennu.engine.journal;

import io.bennu.engine.blob.Blob;

/** A page of a journal, and what is known of it without reading it. */
public sealed interface PageRef {
  /** Of its last entry. */
  Mark last();

  KeyPage read();

  /** A page that is not on the disk yet. */
  record InMemory(KeyPage read) implements PageRef {
    @Override
    public Mark last() {
      return read.mark(read.count() - 1);
    }
  }

  /** One part of a blob. */
  record Stored(Blob blob, int part, Mark last) implements PageRef {
    @Override
    public KeyPage read() {
      return blob.get(part, KeyPage::fromBytes);
    }
  }
}
