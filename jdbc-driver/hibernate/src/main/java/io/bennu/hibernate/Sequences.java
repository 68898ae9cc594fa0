package io.bennu.hibernate;

import org.hibernate.dialect.sequence.SequenceSupport;

/** How sequences are drawn from and dropped. */
final class Sequences implements SequenceSupport {
  @Override
  public String getSelectSequenceNextValString(String name) {
    return "next value for " + name;
  }

  @Override
  public String getSelectSequencePreviousValString(String name) {
    return "current value for " + name;
  }

  @Override
  public String getDropSequenceString(String name) {
    return "drop sequence if exists " + name;
  }
}
