package io.bennu.functions;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.jayway.jsonpath.spi.json.JacksonJsonNodeJsonProvider;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.Values;
import java.util.Objects;

/**
 * Shows one document to a JSON path, and bounds the path's work and its matches. Each {@code ..} in
 * it multiplies both.
 */
final class MeteredJson extends JacksonJsonNodeJsonProvider {
  /** A look at a node takes about as long as this many steps of a regular expression. */
  private static final int STEPS_PER_LOOK = 20;

  /** This much text takes about the memory of one element. */
  private static final int CHARACTERS_PER_ELEMENT = 100;

  private final Arguments call;
  private long stepsLeft;
  private double elements;

  MeteredJson(ObjectMapper mapper, Arguments call) {
    super(mapper);
    this.call = call;
    this.stepsLeft = Steps.allowedFor(call.text(0).length());
  }

  /** The path asks this of every node that it comes to. */
  @Override
  public boolean isMap(Object node) {
    stepsLeft -= STEPS_PER_LOOK;
    if (stepsLeft < 0) {
      throw SqlError.LIMIT_EXCEEDED.with("The path " + Values.toSql(call.text(1))
          + " takes too many steps on one document. Use .. less often in it.");
    }
    return super.isMap(node);
  }

  /** The superclass gives null past the end, which would count as a match. */
  @Override
  public Object getArrayIndex(Object array, int index) {
    return super.getArrayIndex(array, Objects.checkIndex(index, length(array)));
  }

  /** The path adds each match to one array, and the way to it to another. */
  @Override
  public void setArrayIndex(Object array, int index, Object value) {
    elements +=
        1 + (value instanceof String way ? way.length() / (double) CHARACTERS_PER_ELEMENT : 0);
    call.makeRoomForElements(elements);
    super.setArrayIndex(array, index, value);
  }
}
