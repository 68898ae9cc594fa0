package io.bennu.cluster.base;

/** The region server that a node runs in. Any thread may call it. */
public interface Host {
  /**
   * One line of random text, which is the same on all of the database's region servers, and which
   * nobody else can read. The first server that is asked makes it.
   */
  String secret();

  /** The IP address that sent the request which this thread is answering. Never empty. */
  String caller();
}
