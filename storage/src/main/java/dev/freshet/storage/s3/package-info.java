/// The store in an S3-compatible bucket. Nothing else refers to the AWS SDK.
@NullMarked
package dev.freshet.storage.s3;

import org.jspecify.annotations.NullMarked;
