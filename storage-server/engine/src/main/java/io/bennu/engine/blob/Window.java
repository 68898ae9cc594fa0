package io.bennu.engine.blob;

import io.bennu.api.io.ByteReader;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Checked chunks of a blob, valid until the thread reads others. Each thread has a few windows, so
 * the columns of one stripe cost one read. They are held weakly, and take no lasting memory.
 */
public final class Window {
  /** Readers of packed numbers fetch whole words, which may reach this far past a chunk. */
  public static final int SLACK = Long.BYTES;

  private static final int PER_THREAD = 8;
  private static final int MIN_BYTES = 6 << 10;
  private static final byte[] NO_BYTES = {};

  private static final ThreadLocal<WeakReference<Window[]>> OF_THREAD = new ThreadLocal<>();

  private @Nullable Blob blob;
  private int from;
  private int to;
  private byte[] data = NO_BYTES;

  private Window() {}

  /** One that shows these bytes already, or else the least recently used. */
  static Window find(Blob blob, int from, int to) {
    Window[] recent = ofThread();
    int at = 0;
    while (at < PER_THREAD - 1 && !recent[at].shows(blob, from, to)) {
      at++;
    }
    Window window = recent[at];
    System.arraycopy(recent, 0, recent, 1, at);
    recent[0] = window;
    return window;
  }

  private static Window[] ofThread() {
    WeakReference<Window[]> reference = OF_THREAD.get();
    Window[] recent = reference == null ? null : reference.get();
    if (recent == null) {
      recent = new Window[PER_THREAD];
      Arrays.setAll(recent, index -> new Window());
      OF_THREAD.set(new WeakReference<>(recent));
    }
    return recent;
  }

  boolean shows(Blob wanted, int start, int end) {
    return wanted.equals(blob) && from <= start && end <= to;
  }

  /** Returns an array to read so many bytes into. */
  byte[] empty(int length) {
    blob = null;
    if (data.length < length + SLACK) {
      data = new byte[Math.max(MIN_BYTES, length + length / 16 + SLACK)];
    }
    return data;
  }

  void show(Blob read, int start, int end) {
    blob = read;
    from = start;
    to = end;
  }

  /** Reads from a position of the blob on. */
  public ByteReader at(int position) {
    return new ByteReader(data, position - from, to - from);
  }
}
