package io.bennu.rpc.client;

import java.io.IOException;
import java.io.InputStream;

/**
 * Takes one connection's bytes to a server and back, in order and each once. One thread at a time,
 * except for {@link #close} and {@link #another}.
 */
public interface Carrier {
  void connect() throws IOException;

  void write(byte[] bytes, int from, int length) throws IOException;

  InputStream input() throws IOException;

  /** The next read is for the start of a packet, which may be about to come. */
  default void expectPacket() throws IOException {}

  /** A new one to the very server that this one has reached. */
  Carrier another();

  /** It fails a call that is waiting. Safe to call twice. */
  void close();
}
