independent: [vouchedFor]
