package io.bennu.rpc;

import io.bennu.engine.Engine;
import java.nio.file.Path;

class MemoryStoreTest extends StoreContract {
  @Override
  protected Sessions create(Path emptyFolder) {
    return closeLater(Engine.inMemory())::connect;
  }
}
