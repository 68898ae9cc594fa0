package io.bennu.rpc.net;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.Socket;
import java.util.Objects;

/**
 * A socket to put beneath the JDK's TLS, which asks for a record's header and then for its body.
 * Here that takes one system call. Large reads pass straight through. One reader at a time.
 */
public final class ReadAheadSocket extends Socket {
  private static final int AHEAD_BYTES = 4 << 10;

  private final Input input = new Input();

  /** For a server to accept into, or for a client that follows the JVM's proxy settings. */
  public ReadAheadSocket() {}

  public ReadAheadSocket(Proxy proxy) {
    super(proxy);
  }

  @Override
  public InputStream getInputStream() {
    return input;
  }

  /** Waits for the next byte, and leaves it to be read. It is -1 at the end. */
  public int peek() throws IOException {
    return input.fill() ? input.ahead[input.next] & 0xFF : -1;
  }

  private InputStream source() throws IOException {
    return super.getInputStream();
  }

  /** Not a BufferedInputStream, which asks the system what is available after each short read. */
  private final class Input extends InputStream {
    private final byte[] ahead = new byte[AHEAD_BYTES];
    private int next;
    private int end;

    private boolean fill() throws IOException {
      if (next == end) {
        int count = source().read(ahead);
        next = 0;
        end = Math.max(0, count);
      }
      return next < end;
    }

    @Override
    public int read() throws IOException {
      return fill() ? ahead[next++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
      Objects.checkFromIndexSize(from, length, into.length);
      if (next == end && (length >= AHEAD_BYTES || length == 0)) {
        return source().read(into, from, length);
      } else if (!fill()) {
        return -1;
      }
      int count = Math.min(length, end - next);
      System.arraycopy(ahead, next, into, from, count);
      next += count;
      return count;
    }

    @Override
    public int available() throws IOException {
      return next < end ? end - next : source().available();
    }

    @Override
    public void close() throws IOException {
      ReadAheadSocket.this.close();
    }
  }
}
