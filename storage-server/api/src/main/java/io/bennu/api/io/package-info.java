/** The primitives of the binary formats. */
package io.bennu.api.io;
