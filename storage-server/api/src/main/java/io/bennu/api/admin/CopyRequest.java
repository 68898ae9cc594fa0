package io.bennu.api.admin;

import io.bennu.api.copy.Choice;

/**
 * A step of a copy with history from one database into another, for admins alone. A client relays
 * the bytes, which only stores read. A session has one copy at a time, which any failure ends.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public sealed interface CopyRequest extends AdminRequest {
  /**
   * Holds one state of the source until the session ends. Answered by {@link CopyReply.Contents}.
   */
  record Export(Choice choice, boolean withUsers) implements CopyRequest {}

  /**
   * Gives the next {@link CopyReply.Piece} of a part, and after the last {@link CopyReply.Whole}.
   */
  record Read(int part) implements CopyRequest {}

  /** Starts a copy in the target, unless that has one of its names. */
  record Import(byte[] catalog) implements CopyRequest {}

  /** Gives a part its next piece. */
  record Write(int part, byte[] piece) implements CopyRequest {}

  /** Ends a part and reads it back. Answered by {@link CopyReply.Whole}. */
  record Finish(int part, long horizon) implements CopyRequest {}

  /** Shows the whole copy at once, durably. Until then, the target shows nothing of it. */
  record Publish() implements CopyRequest {}
}
