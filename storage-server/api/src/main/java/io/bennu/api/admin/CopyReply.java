package io.bennu.api.admin;

import io.bennu.api.copy.Tally;
import java.util.List;

/** The answer to a {@link CopyRequest}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public sealed interface CopyReply extends AdminReply {
  /**
   * What an export holds.
   *
   * @param kinds a word for each object, such as {@code table}
   * @param leftOut a sentence for each thing that was chosen and cannot be copied
   */
  record Contents(
      byte[] catalog,
      List<Part> parts,
      List<String> kinds,
      List<String> notes,
      List<String> leftOut)
      implements CopyReply {}

  /**
   * The rows of a table, past or present, of an index, or of a family's dynamic cells. The estimate
   * is -1 if there is none.
   */
  record Part(String label, long estimatedRows) {}

  /** Some rows, deleted ones too, each with all of its versions. */
  record Piece(byte[] bytes, int rows) implements CopyReply {}

  /**
   * What all of a part comes to.
   *
   * @param rows those that a read sees at the moment of the export
   * @param horizon a read with a bound up to it would miss versions that were dropped
   */
  record Whole(Tally rows, Tally versions, long horizon) implements CopyReply {}
}
