package io.bennu.engine.blob;

/** The decoded form of one part of a {@link Blob}. Any thread may read it. */
public interface Part {
  /** The memory that it holds, or more if it should crowd the cache less. */
  long byteSize();
}
