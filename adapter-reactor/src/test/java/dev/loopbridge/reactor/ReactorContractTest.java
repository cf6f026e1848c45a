package dev.loopbridge.reactor;

import dev.loopbridge.contract.ContractSuite;

class ReactorContractTest extends ContractSuite {
  ReactorContractTest() {
    super(new ReactorForms());
  }
}
