package dev.loopbridge.spring.boot3;

import dev.loopbridge.spring.DataSliceContract;
import org.springframework.boot.test.autoconfigure.data.r2dbc.DataR2dbcTest;
import org.springframework.test.context.ContextConfiguration;

@DataR2dbcTest
@ContextConfiguration(classes = DataSliceContract.Application.class)
class DataSliceTest extends DataSliceContract {}
