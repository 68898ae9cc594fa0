package io.bennu.rpc.net;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.net.Proxy;
import java.net.Socket;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A socket to put beneath the JDK's TLS, which would make a system call for each record that it
 * writes, and two for each that it reads. One thread at a time, except for {@link #close}.
 */
public final class CarrierSocket extends Socket {
  private static final int NEAR_BYTES = 4 << 10;
  private static final int FAR_BYTES = 128 << 10;
  private static final int RECORD_BYTES = 16 << 10;

  private final Input input = new Input();
  private final Output output = new Output();
  private boolean readsFar;

  /** For a server to accept into, or for a client that follows the JVM's proxy settings. */
  public CarrierSocket() {}

  public CarrierSocket(Proxy proxy) {
    super(proxy);
  }

  @Override
  public InputStream getInputStream() {
    return input;
  }

  @Override
  public OutputStream getOutputStream() {
    return output;
  }

  /** Waits for the next byte, and leaves it to be read. It is -1 at the end. */
  public int peek() throws IOException {
    return input.fill() ? input.ahead[input.next] & 0xFF : -1;
  }

  /** From now on, takes many records at once while they keep coming. It costs memory meanwhile. */
  public void readFar() {
    readsFar = true;
  }

  /** Writes to this socket or to TLS over it, and sends all the records at once. */
  public void send(Socket top, byte[] bytes, int from, int length) throws IOException {
    if (top == this || length <= RECORD_BYTES) {
      top.getOutputStream().write(bytes, from, length);
      return;
    }
    ByteArrayOutputStream records = output.gather(length);
    try {
      top.getOutputStream().write(bytes, from, length);
    } finally {
      output.gathered = null;
    }
    records.writeTo(sink());
  }

  private InputStream source() throws IOException {
    return super.getInputStream();
  }

  private OutputStream sink() throws IOException {
    return super.getOutputStream();
  }

  /** Not a BufferedInputStream, which asks the system what is available after each short read. */
  private final class Input extends InputStream {
    private final byte[] near = new byte[NEAR_BYTES];
    private WeakReference<byte @Nullable []> far = new WeakReference<>(null);
    private byte[] ahead = near;
    private int next;
    private int end;

    private boolean fill() throws IOException {
      if (next == end) {
        ahead = readsFar && end == ahead.length ? far() : near;
        next = 0;
        end = 0;
        end = Math.max(0, source().read(ahead));
      }
      return next < end;
    }

    private byte[] far() {
      byte[] array = far.get();
      if (array == null) {
        CipherWarmup.start();
        array = new byte[FAR_BYTES];
        far = new WeakReference<>(array);
      }
      return array;
    }

    @Override
    public int read() throws IOException {
      return fill() ? ahead[next++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
      Objects.checkFromIndexSize(from, length, into.length);
      if (next == end && (length == 0 || (length >= NEAR_BYTES && !readsFar))) {
        return source().read(into, from, length);
      } else if (!fill()) {
        return -1;
      }
      int count = Math.min(length, end - next);
      System.arraycopy(ahead, next, into, from, count);
      next += count;
      if (next == end && end < ahead.length) {
        // No more had come, so the socket may now be idle for long.
        ahead = near;
        next = 0;
        end = 0;
      }
      return count;
    }

    @Override
    public int available() throws IOException {
      return next < end ? end - next : source().available();
    }

    @Override
    public void close() throws IOException {
      CarrierSocket.this.close();
    }
  }

  private final class Output extends OutputStream {
    private WeakReference<@Nullable ByteArrayOutputStream> spare = new WeakReference<>(null);
    private @Nullable ByteArrayOutputStream gathered;

    private ByteArrayOutputStream gather(int bytes) {
      ByteArrayOutputStream buffer = spare.get();
      if (buffer == null) {
        CipherWarmup.start();
        buffer = new ByteArrayOutputStream(bytes + NEAR_BYTES);
        spare = new WeakReference<>(buffer);
      }
      buffer.reset();
      gathered = buffer;
      return buffer;
    }

    private OutputStream target() throws IOException {
      return gathered == null ? sink() : gathered;
    }

    @Override
    public void write(int value) throws IOException {
      target().write(value);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      target().write(bytes, from, length);
    }

    @Override
    public void close() throws IOException {
      CarrierSocket.this.close();
    }
  }
}
