package io.bennu.avatica.http;

/** Answers requests on the thread of their socket, so it may block. */
public interface Handler {
  /** Whatever it throws is logged, and answered with status 500. */
  Response answer(Request request);

  /** The socket that it was supplied for has ended. */
  default void socketClosed() {}
}
