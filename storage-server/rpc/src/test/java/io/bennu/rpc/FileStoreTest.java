package io.bennu.rpc;

import io.bennu.engine.Engine;
import java.nio.file.Path;

class FileStoreTest extends StoreContract {
  @Override
  protected Sessions create(Path emptyFolder) {
    return closeLater(Engine.open(emptyFolder))::connect;
  }
}
