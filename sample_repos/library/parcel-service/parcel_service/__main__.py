from parcel_service.cli import main

raise SystemExit(main())
