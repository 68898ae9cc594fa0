package io.bennu.cluster.read;

import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.ValueCodec;
import io.bennu.engine.block.Visibility;
import io.bennu.exec.expiry.Lifetimes;
import io.bennu.exec.operator.FragmentRunner;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What follows a {@link RowRequest}, to have a fragment run on its rows.
 *
 * @param fragment as {@link Fragment#toBytes}
 * @param parameters a count, and each as a {@link ValueCodec} has it
 * @param now the time at which every region judges expiry
 * @param rowGoal it stops once it has given so many rows
 * @param maxBytes it stops once it has given so many, or if it reduces has read so many
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record FragmentRequest(
    byte[] fragment,
    byte[] parameters,
    long now,
    Lifetimes lifetimes,
    boolean measured,
    long rowGoal,
    long maxBytes) {

  /** Null if a parameter has no form to be sent in, as text with half a surrogate pair has not. */
  public static @Nullable FragmentRequest of(
      FragmentRunner.Call call, Visibility read, int maxBytes) {
    ByteWriter values = new ByteWriter(64);
    values.putCount(call.parameters().length);
    try {
      for (Object value : call.parameters()) {
        ValueCodec.write(value, values);
      }
      return new FragmentRequest(
          call.fragment().toBytes(),
          values.toArray(),
          read.now(),
          read.lifetimes(),
          call.measured() != null,
          call.rowGoal(),
          maxBytes);
    } catch (BennuException e) {
      return null;
    }
  }

  @Nullable
  Object[] values() {
    ByteReader in = new ByteReader(parameters);
    @Nullable Object[] values = new Object[in.getItemCount()];
    Arrays.setAll(values, index -> ValueCodec.read(in));
    return values;
  }

  FragmentRequest with(long otherRowGoal, long otherMaxBytes) {
    return new FragmentRequest(
        fragment, parameters, now, lifetimes, measured, otherRowGoal, otherMaxBytes);
  }

  void write(ByteWriter out) {
    out.putBytes(fragment);
    out.putBytes(parameters);
    out.putLong(now);
    lifetimes.write(out);
    out.putBoolean(measured);
    out.putLong(rowGoal);
    out.putLong(maxBytes);
  }

  static FragmentRequest read(ByteReader in) {
    return new FragmentRequest(
        in.getBytes(),
        in.getBytes(),
        in.getLong(),
        Lifetimes.read(in),
        in.getBoolean(),
        in.getLong(),
        in.getLong());
  }
}
