package io.bennu.rpc;

import io.bennu.rpc.wire.Spinner;
import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;

/** Has a connection's event loop use a {@link Spinner} before it sleeps. */
final class SpinningSelect implements SelectStrategy {
  private final Spinner spinner = new Spinner();

  @Override
  public int calculateStrategy(IntSupplier selectNow, boolean hasTasks) throws Exception {
    if (hasTasks) {
      return selectNow.get();
    }
    int ready = spinner.spin(selectNow::get);
    return ready > 0 ? ready : SELECT;
  }
}
