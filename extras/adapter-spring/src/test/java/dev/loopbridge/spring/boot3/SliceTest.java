package dev.loopbridge.spring.boot3;

import dev.loopbridge.spring.SliceContract;
import org.springframework.boot.test.autoconfigure.web.reactive.WebFluxTest;
import org.springframework.test.context.ContextConfiguration;

@WebFluxTest
@ContextConfiguration(classes = SliceContract.Application.class)
class SliceTest extends SliceContract {}
