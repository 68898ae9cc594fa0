package io.bennu.cluster.door;

import io.bennu.api.error.SqlError;

/**
 * The first byte of a request to the door. The two slow steps are errands: they start with an id
 * that the client chose and whether it wants to wait, and their reply with whether they are done.
 */
enum Step {
  /** User, password, tenant; whether an {@link Admission} follows. */
  LOG_IN('l'),
  /** A {@link Pass}; a ticket. */
  RENEW('r'),
  /** Nothing; the id of a new connection. */
  OPEN('o'),
  /** Id, sent, received, whether to wait, bytes; taken, whether they are the last, bytes. */
  EXCHANGE('e'),
  /** Id. The client is still there. */
  TOUCH('t'),
  /** Id. */
  CLOSE('c');

  final char letter;

  Step(char letter) {
    this.letter = letter;
  }

  static Step of(int letter) {
    for (Step step : values()) {
      if (step.letter == letter) {
        return step;
      }
    }
    throw SqlError.PROTOCOL_VIOLATION.with("The door has no step " + letter + ".");
  }
}
