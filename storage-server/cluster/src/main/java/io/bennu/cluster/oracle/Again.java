package io.bennu.cluster.oracle;

/** The oracle is not ready, and has the front send the same request again, so no thread is held. */
final class Again extends RuntimeException {
  private static final long serialVersionUID = 1;

  final long pauseNanos;

  Again(long pauseNanos) {
    super(null, null, false, false);
    this.pauseNanos = pauseNanos;
  }
}
